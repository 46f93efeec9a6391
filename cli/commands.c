/* The one list of subcommands, which dispatch, --help, the man page and completion all read. */
#include "cli/commands.h"

const subcommand subcommands[] = {
    {"mul", command_mul, "multiply two matrices, from files or generated"},
    {"bench", command_bench, "time the library beside others"},
    {"check", command_check, "test a kernel, and say what is wrong with it"},
    {"why", command_why, "list the terms that reach one element of a kernel's C"},
    {"trace", command_trace, "show each instruction of a kernel, and what its lanes hold"},
    {"explain", command_explain, "list a kernel's instructions, with what each is for"},
    {"capture", command_capture, "print all that an OpenCL kernel's printf prints, in order"},
    {"info", command_info, "show the CPU, the back ends and the threads"},
    {0},
};

const subcommand *subcommand_find(const char *name)
{
    for (const subcommand *s = subcommands; s->name; s++) {
        if (g_str_equal(name, s->name))
            return s;
    }
    return NULL;
}
