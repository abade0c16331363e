// An Excel workbook: one sheet of cells, and one that explains them.
#include "analysis/writers/writers.h"

#include <math.h>
#include <string.h>
#include <xlsxwriter.h>

enum { NARROWEST_COLUMN = 10, NAME_WIDTH = 28, MEANING_WIDTH = 110 };

static lxw_format *number_format(lxw_workbook *workbook, const Column *column) {
    if (column->type != COLUMN_NUMBER || column->decimals < 0)
        return NULL;
    lxw_format *format = workbook_add_format(workbook);
    g_autofree char *pattern = g_strdup_printf("%.*f", column->decimals, 0.0);
    format_set_num_format(format, pattern);
    return format;
}

static lxw_error write_column(lxw_workbook *workbook, lxw_worksheet *sheet, const Table *table,
                              lxw_col_t column) {
    lxw_format *format = number_format(workbook, table_column(table, column));
    lxw_error problem = LXW_NO_ERROR;
    for (lxw_row_t row = 0; row < table_row_count(table) && !problem; row++) {
        Cell cell = table_cell(table, row, column);
        if (cell.text)
            problem = worksheet_write_string(sheet, row + 1, column, cell.text, NULL);
        else if (isfinite(cell.number))
            problem = worksheet_write_number(sheet, row + 1, column, cell.number, format);
    }
    return problem;
}

static lxw_error write_cells(lxw_workbook *workbook, const Table *table, lxw_format *bold) {
    lxw_worksheet *sheet = workbook_add_worksheet(workbook, "data");
    worksheet_freeze_panes(sheet, 1, 0);
    lxw_error problem = LXW_NO_ERROR;
    for (lxw_col_t column = 0; column < table_data_column_count(table) && !problem; column++) {
        const char *name = table_column(table, column)->name;
        size_t width = MAX(strlen(name), NARROWEST_COLUMN) + 3;
        worksheet_set_column(sheet, column, column, (double)width, NULL);
        worksheet_write_string(sheet, 0, column, name, bold);
        problem = write_column(workbook, sheet, table, column);
    }
    return problem;
}

static void write_meanings(lxw_workbook *workbook, const Table *table, lxw_format *bold) {
    lxw_worksheet *sheet = workbook_add_worksheet(workbook, "columns");
    lxw_format *wrapped = workbook_add_format(workbook);
    format_set_text_wrap(wrapped);
    worksheet_set_column(sheet, 0, 0, NAME_WIDTH, NULL);
    worksheet_set_column(sheet, 1, 1, MEANING_WIDTH, wrapped);
    worksheet_write_string(sheet, 0, 0, "column", bold);
    worksheet_write_string(sheet, 0, 1, "meaning", bold);
    lxw_row_t row = 1;
    for (size_t column = 0; column < table_data_column_count(table); column++, row++) {
        worksheet_write_string(sheet, row, 0, table_column(table, column)->name, NULL);
        worksheet_write_string(sheet, row, 1, table_column(table, column)->meaning, wrapped);
    }
    g_autofree char *caption = table_caption(table);
    worksheet_write_string(sheet, ++row, 1, caption, bold);
    for (size_t i = 0; i < table->notes->len; i++)
        worksheet_write_string(sheet, ++row, 1, table->notes->pdata[i], wrapped);
}

bool write_workbook(const Table *table, const Draft *draft, GError **error) {
    lxw_workbook *workbook = workbook_new(draft->path);
    lxw_format *bold = workbook_add_format(workbook);
    format_set_bold(bold);
    lxw_error problem = write_cells(workbook, table, bold);
    write_meanings(workbook, table, bold);
    lxw_error closing = workbook_close(workbook);
    if (problem || closing)
        return fail(error, "cannot write %s: %s", draft->destination,
                    lxw_strerror(problem ? problem : closing));
    return true;
}
