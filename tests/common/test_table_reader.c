#include "common/random.h"
#include "common/table/cell_text.h"
#include "common/table/row_scanner.h"
#include "common/table_reader.h"
#include "tests/support/testing.h"

#include <string.h>

enum { ID, WIDTH, FIELD_COUNT };

static int field_of(const Heading *heading, G_GNUC_UNUSED const void *context) {
    if (g_str_equal(heading->name, "id"))
        return ID;
    return g_str_equal(heading->name, "head_width") ? WIDTH : NO_FIELD;
}

static const TableLayout layout = {FIELD_COUNT, field_of, NULL, "id and head_width", 3000000};

// The rows as "id=width " items, or else the error's message.
static char *read_file(void) {
    g_autoptr(GError) error = NULL;
    g_autoptr(TableReader) reader = table_reader_open("table.csv", &layout, &error);
    g_autoptr(GString) rows = g_string_new(NULL);
    double width;
    while (reader && table_reader_next(reader) &&
           table_reader_number(reader, WIDTH, &width, &error))
        g_string_append_printf(rows, "%s=%g ", table_reader_name(reader, ID), width);
    if (!error)
        table_reader_finish(reader, &error);
    return g_strdup(error ? error->message : rows->str);
}

static void assert_reads(const char *text, const char *expected) {
    write_text("table.csv", text);
    g_autofree char *rows = read_file();
    g_assert_cmpstr(rows, ==, expected);
}

static void assert_refused(const char *text, const char *expected) {
    write_text("table.csv", text);
    g_autofree char *message = read_file();
    assert_contains(message, expected);
}

static void saved_forms_read_alike(void) {
    static const char *const forms[] = {
        "id,head_width\nA,14.5\nB,-2\n",
        "id;head_width\nA;14,5\nB;-2",
        "id\thead_width\nA\t14,5\nB\t-2\n",
        "id|head_width\nA|14.5\nB|-2\n",
        "\xEF\xBB\xBF\"id\",head_width\r\nA,14.5\r\nB,-2\r\n",
        "id,head_width\rA,14.5\rB,-2\r",
        "Heads, measured; by ID\n\nID,Head Width (cm)\n,\nA,14.5\n\n \nB,−2\n,,\n",
        "sep=;\nid;head_width\nA;1.45E1\nB;-2,0\n",
        "note,HEAD.WIDTH,Id,more\n\"a, \"\"b\"\"\nc\",14.5,A,\n,-2,B\n",
        " id , head_width \n A ,\xC2\xA0+14.5 \n \"B\" , \"-2\"\n",
        "id,head_width\nA,\"14,5\",\nB,-2,\n",
        "id,head_width\nA,14.5\n# second day\nid,head_width\nB,-2\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        assert_reads(forms[i], "A=14.5 B=-2 ");
}

static void missing_cells_are_nan(void) {
    assert_reads("id,head_width\nNA,\nB,NA\nC,nan\nD,#N/A\nE,-\n",
                 "NA=nan B=nan C=nan D=nan E=nan ");
    assert_reads("id\nA\n", "A=nan ");
}

static void thousands_are_never_guessed(void) {
    assert_refused("id;head_width\nA;1,750\nB;1600\n",
                   "line 2, column head_width: '1,750' could be 1.75 or 1750");
    assert_refused("id;head_width\nA;1.750\nB;1600\n", "'1.750' could be");
    assert_refused("id\thead_width\nA\t1.750\nB\t16,5\n", "'1.750' could be");
    assert_refused("id,head_width\nA,\"1,750\"\nB,16.5\n", "'1,750' could be");
    assert_refused("id;head_width\nA;1.750,5\n", "not a number");
    assert_reads("id;head_width\nA;1,750\nB;16,5\n", "A=1.75 B=16.5 ");
    assert_reads("id;head_width\nA;1.750\nB;0.125\n", "A=1.75 B=0.125 ");
    assert_reads("id,head_width\nA,1.750\n", "A=1.75 ");
}

static void faults_are_named_by_line(void) {
    assert_refused("id,head_width,note\nA,1,\"x\ny\"\n\nB,14 cm,\n",
                   "line 5, column head_width: '14 cm'");
    assert_refused("id,head_width\nA,14,5\n", "line 2: the row has 3 cells");
    assert_refused("id,head_width,note\nA,14,\nB,14,5,\n", "line 3: the row has 4 cells");
    assert_refused("id,head_width\nA,14\nB\n", "line 3: the row has 1 cell,");
    assert_refused("id,head_width\n\"A,14\nB,15\n", "line 2: a quotation mark");
    assert_refused("id,head_width,note\nA,14,\"x\nB,15,\"y\n", "line 2: a quotation mark");
    assert_refused("id,head_width\nA,inf\n", "not a number");
    assert_refused("id,head_width\nA,1e999\n", "not a number");
    assert_refused("id,head_width,Head width\n", "'head_width' and 'Head width' name the same");
    assert_refused("a,b\n1,2\n", "no row names the columns id and head_width");
    assert_refused("", "has no header");
}

static void other_encodings_get_advice(void) {
    static const char workbook[] = "PK\3\4\x14\0\6\0", utf16[] = "\xFF\xFEi\0d\0";
    assert_refused("id,head_width\nA,1\nZo\xEB,2\n", "line 3: this is not UTF-8");
    const char *const starts[] = {workbook, utf16};
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
        g_assert_true(g_file_set_contents("table.csv", starts[i], 6, NULL));
        g_autofree char *message = read_file();
        assert_contains(message, "save it as \"CSV UTF-8\"");
    }
}

static void json_is_not_taken_for_a_table(void) {
    g_assert_true(g_file_set_contents("table.json", "[\n{\"id\": 1, \"x\": 2}\n]", -1, NULL));
    g_autoptr(GError) error = NULL;
    g_assert_null(table_reader_open("table.json", &(TableLayout){.limit_bytes = 100}, &error));
    assert_contains(error->message, "Give the table as CSV");
}

// The file is read in blocks, which may end anywhere in a row.
static void blocks_leave_no_seams(void) {
    for (size_t padding = SCANNER_BLOCK_BYTES - 40; padding <= SCANNER_BLOCK_BYTES - 15;
         padding++) {
        g_autofree char *title = g_strnfill(padding, '.');
        g_autofree char *text =
            g_strconcat(title, "\r\nid,head_width\r\n\"é\"\"\",14.5\r\nñB,x", NULL);
        assert_refused(text, "line 4, column head_width: 'x'");
        text[strlen(text) - 1] = '2';
        assert_reads(text, "é\"=14.5 ñB=2 ");
    }
}

static void limits_are_stated(void) {
    g_autofree char *commas = g_strnfill(2000, ','), *long_cell = g_strnfill(1000001, 'x');
    g_autofree char *wide = g_strconcat("id,head_width\nA", commas, NULL);
    g_autofree char *lengthy = g_strconcat("id,head_width\n", long_cell, NULL);
    g_autofree char *large = g_strnfill(layout.limit_bytes + 1, '\n');
    assert_refused(wide, "at most 2000 cells");
    assert_refused(lengthy, "1000000 bytes");
    assert_refused(large, "too large");
}

static void headings_show_their_units(void) {
    static const char *const cases[][3] = {
        {"Head Width (mm)", "head_width", "mm"}, {"x1 [Inches]", "x1", "in"},
        {"L_theta1_rad", "l_theta1", "rad"},     {"height in cm", "height", "cm"},
        {"azimuth°", "azimuth", "deg"},          {"Time (in seconds)", "time", "s"},
        {"x1 (furlongs)", "x1", "furlongs"},     {"d1_left", "d1_left", ""},
        {"a_deg (rad)", "a", "deg and rad"},     {"Größe", "größe", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Heading) heading = heading_new(cases[i][0]);
        g_assert_cmpstr(heading->name, ==, cases[i][1]);
        g_assert_cmpstr(heading->unit, ==, cases[i][2]);
    }
}

static void numbers_round_as_strtod_does(void) {
    Random random = random_from_seed(1);
    for (int i = 0; i < 20000; i++) {
        char text[64];
        snprintf(text, sizeof text, "%.*f", i % 20, 720 * random_uniform(&random) - 360);
        WrittenNumber number;
        g_assert_true(number_scan(text, &number));
        g_assert_cmpfloat(number.value, ==, g_ascii_strtod(text, NULL));
    }
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/table-reader/saved-forms", saved_forms_read_alike);
    g_test_add_func("/table-reader/missing", missing_cells_are_nan);
    g_test_add_func("/table-reader/thousands", thousands_are_never_guessed);
    g_test_add_func("/table-reader/faults", faults_are_named_by_line);
    g_test_add_func("/table-reader/encodings", other_encodings_get_advice);
    g_test_add_func("/table-reader/blocks", blocks_leave_no_seams);
    g_test_add_func("/table-reader/limits", limits_are_stated);
    g_test_add_func("/table-reader/units", headings_show_their_units);
    g_test_add_func("/table-reader/numbers", numbers_round_as_strtod_does);
    g_test_add_func("/table-reader/json", json_is_not_taken_for_a_table);
    return testing_run();
}
