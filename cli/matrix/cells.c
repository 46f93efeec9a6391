/* Tells numbers from labels, and decimal marks from thousands separators. */
#include "cli/matrix/cells.h"

#include "cli/matrix/number.h"

#include <string.h>

static bool parse_with_own_mark(const char *text, double *value)
{
    return number_parse(text, strchr(text, ',') ? ',' : '.', false, value);
}

static bool stands_for_missing(const char *text)
{
    return g_regex_match_simple("^(|na|n/a|<na>|null|none|-|\\?|#n/a|#[a-z/0]+[!?])$", text,
                                G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

bool cell_is_label(const char *text)
{
    /* A digit before any letter: $5, 12%, (3), 1 000, 4O. */
    double value;
    return !stands_for_missing(text) && !parse_with_own_mark(text, &value) &&
           !g_regex_match_simple("^[^A-Za-z0-9]{0,4}[0-9]", text, G_REGEX_RAW, 0);
}

static const char *cause_of_refusal(const char *text)
{
    static const struct {
        const char *pattern, *cause;
    } causes[] = {
        {"^[-+]?[0-9.,]+[eE][+]?[0-9]{3,}$", "is too large for f64"},
        {"^([(][0-9.,]+[)]|[0-9.,]+-)$", "is not a number: write a negative one with a minus in front"},
        {"^[-+]?[0-9]{1,3}(( |'|\u00A0|\u202F)[0-9]{3})+([.,][0-9]+)?$",
         "is not a number: save the file without thousands separators"},
    };
    if (stands_for_missing(text))
        return "is not a number: write 0 or nan for a missing value";
    for (size_t i = 0; i < G_N_ELEMENTS(causes); i++) {
        if (g_regex_match_simple(causes[i].pattern, text, G_REGEX_RAW, 0))
            return causes[i].cause;
    }
    return "is not a number";
}

static bool refuse_cell(const cells *table, const char *text, size_t column, GError **error)
{
    if (*text == '\0')
        return fail_at_line(table->source, error, "column %zu is empty: write 0 or nan for a missing value",
                            column);
    g_autofree char *quoted = number_quote(text);
    double value;
    for (const char *mark = ".,"; *mark; mark++) {
        if (number_parse(text, *mark, true, &value))
            return fail_at_line(table->source, error, "column %zu: %s is a number only with --decimal %s",
                                column, quoted, *mark == '.' ? "point" : "comma");
    }
    return fail_at_line(table->source, error, "column %zu: %s %s", column, quoted, cause_of_refusal(text));
}

static bool record_mark(cells *table, const char *text, char mark, GError **error)
{
    if (!table->decimal) {
        table->decimal = mark;
        table->first_marked_line = table->source->number;
        g_strlcpy(table->first_marked, text, sizeof table->first_marked);
    }
    if (mark != table->decimal)
        return fail_at_line(table->source, error,
                            "'%s' and '%s' on line %zu use different marks: if one separates thousands, "
                            "name the other with --decimal point or --decimal comma",
                            text, table->first_marked, table->first_marked_line);
    table->decimal_sure = table->decimal_sure || !number_looks_grouped(text, mark);
    return true;
}

bool cells_parse(cells *table, const char *text, size_t column, double *value, GError **error)
{
    if (table->decimal_given)
        return number_parse(text, table->decimal, true, value) || refuse_cell(table, text, column, error);
    if (!parse_with_own_mark(text, value))
        return refuse_cell(table, text, column, error);
    const char *mark = strpbrk(text, ".,");
    return !mark || record_mark(table, text, *mark, error);
}

bool cells_check_decimal(const cells *table, GError **error)
{
    /* Spreadsheets use semicolons where the comma is the decimal mark. */
    char customary = table->delimiter == ';' ? ',' : '.';
    if (table->decimal_given || table->decimal_sure || !table->decimal || table->decimal == customary)
        return true;
    return fail(error,
                "%s:%zu: '%s' could be a fraction or have a thousands separator: "
                "name the decimal mark with --decimal point or --decimal comma",
                table->source->in->name, table->first_marked_line, table->first_marked);
}
