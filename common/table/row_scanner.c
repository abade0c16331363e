#include "common/table/row_scanner.h"

#include <errno.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define NO_BREAK_SPACE "\xC2\xA0"

enum { BYTE_SEPARATOR = 1, BYTE_SPACE = 2, BYTE_AWKWARD = 4 };

RowScanner *row_scanner_open(const char *path, GError **error) {
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return fail_null(error, "cannot read %s: %s", path, g_strerror(errno));
    RowScanner *scanner = g_new0(RowScanner, 1);
    scanner->path = g_strdup(path);
    scanner->stream = stream;
    return scanner;
}

void row_scanner_free(RowScanner *scanner) {
    fclose(scanner->stream);
    g_clear_error(&scanner->failure);
    g_free(scanner->path);
    g_free(scanner);
}

static bool read_block(RowScanner *scanner) {
    size_t size = fread(scanner->block, 1, SCANNER_BLOCK_BYTES, scanner->stream);
    scanner->block[size] = '\0';
    scanner->next = scanner->block;
    scanner->block_end = scanner->block + size;
    return size > 0;
}

static inline bool has_more(RowScanner *scanner) {
    return scanner->next < scanner->block_end || read_block(scanner);
}

void row_scanner_start(RowScanner *scanner, char separator) {
    rewind(scanner->stream);
    if (read_block(scanner) && g_str_has_prefix(scanner->block, BYTE_ORDER_MARK))
        scanner->next += strlen(BYTE_ORDER_MARK);
    g_clear_error(&scanner->failure);
    scanner->separator = separator;
    scanner->next_line = 1;
    for (int byte = 0; byte <= UCHAR_MAX; byte++)
        scanner->kinds[byte] = byte == separator                         ? BYTE_SEPARATOR
                               : byte == ' ' || byte == '\t'             ? BYTE_SPACE
                               : byte < ' ' || byte == '"' || byte > '~' ? BYTE_AWKWARD
                                                                         : 0;
}

bool row_scanner_fail(RowScanner *scanner, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *message = g_strdup_vprintf(format, values);
    va_end(values);
    return fail(&scanner->failure, "%s, line %zu: %s", scanner->path, scanner->line, message);
}

// The next byte, with every kind of line end as '\n'.
static inline int next_byte(RowScanner *scanner) {
    int byte = has_more(scanner) ? (unsigned char)*scanner->next++ : EOF;
    if (byte == '\r') {
        if (has_more(scanner) && *scanner->next == '\n')
            scanner->next++;
        byte = '\n';
    }
    scanner->next_line += byte == '\n';
    return byte;
}

static bool is_space(char byte) {
    return byte == ' ' || byte == '\t' || byte == '\n';
}

static char *trimmed(char *start, char *end) {
    while (start < end && is_space(*start))
        start++;
    while (end - start >= 2 && memcmp(start, NO_BREAK_SPACE, 2) == 0)
        start += 2;
    while (end > start && is_space(end[-1]))
        end--;
    while (end - start >= 2 && memcmp(end - 2, NO_BREAK_SPACE, 2) == 0)
        end -= 2;
    *end = '\0';
    return start;
}

typedef struct {
    char *end;  // of the row's text so far
    int ending; // the byte that ended the cell
    bool open_quote;
    bool needs_validating; // the cell may hold more than printable ASCII
} Progress;

// Printable ASCII, as far as the block goes.
static char *copy_plain_bytes(RowScanner *scanner, char *end) {
    char *next = scanner->next, separator = scanner->separator;
    while ((signed char)*next >= ' ' && *next != separator)
        *end++ = *next++;
    scanner->next = next;
    return end;
}

// Copies one cell's bytes to the row's text, or as many as fit.
static void copy_cell(RowScanner *scanner, Progress *progress) {
    char *end = progress->end;
    const char *limit = scanner->text + ROW_MOST_BYTES;
    int separator = (unsigned char)scanner->separator, byte = next_byte(scanner);
    while (byte == ' ')
        byte = next_byte(scanner);
    progress->needs_validating = byte == '"';
    if (byte == '"') {
        progress->open_quote = true;
        while (end < limit && (byte = next_byte(scanner)) != EOF) {
            if (byte == '"' && (byte = next_byte(scanner)) != '"') {
                progress->open_quote = false;
                break;
            }
            *end++ = (char)byte;
        }
        // A stray quotation mark must not swallow the rows up to the next one.
        bool ends_cell = byte == separator || byte == '\n' || byte == EOF;
        progress->open_quote |= !ends_cell && memchr(progress->end, '\n', end - progress->end);
    }
    for (; byte != separator && byte != '\n' && byte != EOF && end < limit;
         byte = next_byte(scanner)) {
        progress->needs_validating |= byte == 0 || byte > 0x7F;
        *end++ = (char)byte;
        end = copy_plain_bytes(scanner, end);
    }
    progress->end = end;
    progress->ending = byte;
}

static bool scan_row(RowScanner *scanner, bool *is_blank) {
    Progress progress = {.end = scanner->text};
    scanner->line = scanner->next_line;
    scanner->cell_count = 0;
    do {
        char *start = progress.end;
        copy_cell(scanner, &progress);
        bool too_long = progress.end >= scanner->text + ROW_MOST_BYTES;
        if (progress.needs_validating && !too_long &&
            !g_utf8_validate_len(start, progress.end - start, NULL))
            return row_scanner_fail(
                scanner, "this is not UTF-8 text, but a workbook or text in another encoding. Open "
                         "it in a spreadsheet and save it as \"CSV UTF-8\"");
        if (progress.open_quote)
            return row_scanner_fail(scanner, "a quotation mark opens a cell, but none closes it");
        if (too_long || scanner->cell_count == ROW_MOST_CELLS)
            return row_scanner_fail(scanner, "a row may hold at most %d cells and %d bytes",
                                    ROW_MOST_CELLS, ROW_MOST_BYTES);
        char *cell = trimmed(start, progress.end++);
        scanner->cells[scanner->cell_count++] = cell;
        *is_blank &= *cell == '\0';
    } while (progress.ending == scanner->separator);
    return true;
}

// The quick way through most of a file: a whole line of the block, in ASCII and without quotation
// marks, is cut up where it lies. No branch depends on the lengths of its cells.
static bool scan_plain_row(RowScanner *scanner, bool *is_blank) {
    enum { LONGEST = 1024 };
    char *start = scanner->next,
         *feed = memchr(start, '\n', MIN(scanner->block_end - start, LONGEST));
    if (!feed)
        return false;
    char *end = feed - (feed > start && feed[-1] == '\r'), *ends[LONGEST + 1];
    size_t count = 0;
    unsigned kinds = 0;
    for (char *at = start; at < end; at++) {
        unsigned kind = scanner->kinds[(unsigned char)*at];
        ends[count] = at;
        count += kind & BYTE_SEPARATOR;
        kinds |= kind;
    }
    if (kinds & BYTE_AWKWARD)
        return false;
    ends[count++] = end;
    for (size_t i = 0; i < count; start = ends[i++] + 1) {
        *ends[i] = '\0';
        scanner->cells[i] = kinds & BYTE_SPACE ? trimmed(start, ends[i]) : start;
        *is_blank &= *scanner->cells[i] == '\0';
    }
    scanner->cell_count = count;
    scanner->line = scanner->next_line++;
    scanner->next = feed + 1;
    return true;
}

bool row_scanner_next(RowScanner *scanner) {
    bool is_blank = true;
    while (is_blank && !scanner->failure && has_more(scanner))
        if (!scan_plain_row(scanner, &is_blank) && !scan_row(scanner, &is_blank))
            return false;
    if (!scanner->failure && ferror_unlocked(scanner->stream))
        return row_scanner_fail(scanner, "%s", g_strerror(errno));
    return !is_blank;
}
