// Picks the writer for a format or a file name.
#include "analysis/writers/writers.h"
#include "common/files.h"

static const struct {
    const char *extension;
    void (*write)(const Table *table, FILE *stream);
    bool is_data;
} formats[] = {
    [FORMAT_TEXT] = {".txt", write_aligned, false},
    [FORMAT_CSV] = {".csv", write_csv, true},
    [FORMAT_JSON] = {".json", write_json, true},
    [FORMAT_MARKDOWN] = {".md", write_markdown, false},
    [FORMAT_LATEX] = {".tex", write_latex, false},
    [FORMAT_TSV] = {".tsv", write_tsv, true},
    [FORMAT_HTML] = {NULL, write_html, false},
    [FORMAT_WORKBOOK] = {".xlsx", NULL, true},
};

bool format_is_data(TableFormat format) {
    return formats[format].is_data;
}

bool format_of_path(const char *path, TableFormat *format, GError **error) {
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (formats[i].extension && has_extension(path, formats[i].extension)) {
            *format = (TableFormat)i;
            return true;
        }
    }
    return fail_call(error,
                     "cannot tell the format of %s: end its name with .csv, .tsv, .json, .xlsx, "
                     ".md, .tex or .txt",
                     path);
}

void table_write(const Table *table, TableFormat format, FILE *stream) {
    formats[format].write(table, stream);
}

bool table_save(const Table *table, const char *path, GError **error) {
    return tables_save(&table, 1, path, error);
}

bool tables_save(const Table *const *tables, size_t count, const char *path, GError **error) {
    TableFormat format;
    if (!format_of_path(path, &format, error))
        return false;
    g_assert(count == 1 || !format_is_data(format));
    g_autoptr(Draft) draft = draft_new(path, tables[0]->personal ? 0600 : 0666, error);
    if (!draft)
        return false;
    if (format == FORMAT_WORKBOOK)
        return write_workbook(tables[0], draft, error) && draft_publish(draft, error);
    for (size_t i = 0; i < count; i++) {
        fputs(i > 0 ? "\n" : "", draft->stream);
        table_write(tables[i], format, draft->stream);
    }
    return draft_publish(draft, error);
}
