/* Reads a shape as the command line spells it. */
#include "inspect/base/shape.h"

bool shape_parse(const char *text, shape *out, GError **error)
{
    g_auto(GStrv) parts = g_strsplit_set(text, "xX", -1);
    if (g_strv_length(parts) != 3)
        return fail(error, "bad shape '%s': write it as MxNxK, such as 125x35x70", text);

    guint64 sizes[3];
    for (size_t i = 0; i < 3; i++) {
        if (!g_ascii_string_to_unsigned(parts[i], 10, 1, G_MAXINT32, &sizes[i], NULL))
            return fail(error, "bad shape '%s': %c must be a whole number from 1 to %d", text, "MNK"[i],
                        G_MAXINT32);
    }
    *out = (shape){sizes[0], sizes[1], sizes[2]};
    return true;
}
