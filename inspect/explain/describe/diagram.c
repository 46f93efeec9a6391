/* Draws where each lane of a shuffle's result comes from, with a bar between 128-bit blocks:
 *
 *     ymm0 lane  0        1        | 2        3
 *     64 bits    ymm1[1]  ymm2[1]  | ymm1[3]  zero
 */
#include "inspect/explain/describe.h"

#include <string.h>

enum { LANES_PER_ROW = 8, BLOCK_BYTES = 16, GAP = 2 };

static void append_row(GString *out, const char *heading, int heading_width, char *const *cells,
                       unsigned count, int cell_width, unsigned lane_bytes)
{
    g_string_append_printf(out, "%s%-*s", out->len ? "\n" : "", heading_width + GAP, heading);
    for (unsigned i = 0; i < count; i++) {
        bool starts_block = i > 0 && i * lane_bytes % BLOCK_BYTES == 0;
        g_string_append_printf(out, "%s%-*s", starts_block ? "| " : "", i + 1 < count ? cell_width + GAP : 0,
                               cells[i]);
    }
}

char *lane_diagram(const char *destination, const lane_source *lanes, unsigned count, unsigned lane_bytes)
{
    g_auto(GStrv) numbers = g_new0(char *, count + 1);
    g_auto(GStrv) sources = g_new0(char *, count + 1);
    int cell_width = 0;
    for (unsigned i = 0; i < count; i++) {
        numbers[i] = g_strdup_printf("%u", i);
        sources[i] =
            lanes[i].from ? g_strdup_printf("%s[%u]", lanes[i].from, lanes[i].lane) : g_strdup("zero");
        cell_width = MAX(cell_width, (int)strlen(sources[i]));
    }

    g_autofree char *title = g_strdup_printf("%s lane", destination);
    g_autofree char *size = g_strdup_printf("%u bits", lane_bytes * 8);
    int heading_width = (int)MAX(strlen(title), strlen(size));
    GString *out = g_string_new(NULL);
    for (unsigned first = 0; first < count; first += LANES_PER_ROW) {
        unsigned in_row = MIN(count - first, LANES_PER_ROW);
        append_row(out, title, heading_width, numbers + first, in_row, cell_width, lane_bytes);
        append_row(out, size, heading_width, sources + first, in_row, cell_width, lane_bytes);
    }
    return g_string_free(out, FALSE);
}
