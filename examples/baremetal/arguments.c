/* Reads M, K and N from the host's command line. */
#include "arguments.h"
#include "host.h"

enum { LARGEST_SIZE = 65536 };

static const char *skip_spaces(const char *text)
{
    while (*text == ' ')
        text++;
    return text;
}

/* The host does not quote the program's path, so where it has spaces only its ending shows its length. */
static const char *skip_program(const char *line)
{
    const char *end = line;
    while (*end && *end != ' ')
        end++;
    for (const char *c = line; *c; c++)
        if (c[0] == '.' && c[1] == 'e' && c[2] == 'l' && c[3] == 'f' && (c[4] == ' ' || !c[4]))
            end = c + 4;
    return skip_spaces(end);
}

/* Zero if it is no size. */
static uint64_t take_size(const char **text)
{
    uint64_t size = 0;
    for (; **text >= '0' && **text <= '9'; ++*text) {
        size = size * 10 + (uint64_t)(**text - '0');
        if (size > LARGEST_SIZE)
            return 0;
    }
    *text = skip_spaces(*text);
    return size;
}

sizes read_sizes(void)
{
    static char line[4096];
    if (!host_command_line(line, sizeof line))
        fail(EXIT_REFUSED, "matmul: the command line is longer than %lu bytes\n", sizeof line - 1);
    const char *arguments = skip_program(line), *rest = arguments;
    if (!*arguments)
        return (sizes){.M = 125, .K = 70, .N = 35};
    const uint64_t M = take_size(&rest), K = take_size(&rest), N = take_size(&rest);
    if (!M || !K || !N || *rest)
        fail(EXIT_REFUSED, "matmul: cannot use '%s': give M K N, each from 1 to %lu, or nothing\n", arguments,
             (uint64_t)LARGEST_SIZE);
    return (sizes){M, K, N};
}
