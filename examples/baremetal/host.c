/* The semihosting calls, and as much of printf as the example needs. */
#include "host.h"

#include <stdarg.h>
#include <stdint.h>

enum { SYS_OPEN = 0x01, SYS_WRITE = 0x05, SYS_GET_CMDLINE = 0x15, SYS_EXIT = 0x18 };
enum { APPLICATION_EXIT = 0x20026 };
/* The file ":tt" is stdout when opened for writing, and stderr when opened for appending. */
enum { MODE_WRITE = 4, MODE_APPEND = 8 };

static uintptr_t semihost(uintptr_t operation, uintptr_t *parameters)
{
    register uintptr_t x0 __asm__("x0") = operation;
    register uintptr_t *x1 __asm__("x1") = parameters;
    __asm__ volatile("hlt #0xf000" : "+r"(x0) : "r"(x1) : "memory");
    return x0;
}

bool host_command_line(char *line, size_t capacity)
{
    return semihost(SYS_GET_CMDLINE, (uintptr_t[]){(uintptr_t)line, capacity}) == 0;
}

void host_exit(int status)
{
    for (;;)
        semihost(SYS_EXIT, (uintptr_t[]){APPLICATION_EXIT, (uintptr_t)status});
}

static uintptr_t open_console(uintptr_t mode)
{
    return semihost(SYS_OPEN, (uintptr_t[]){(uintptr_t)":tt", mode, 3});
}

/* Writes up to the end of the text or the first `stop`, and returns that place. */
static const char *write_text(uintptr_t file, const char *text, char stop)
{
    size_t length = 0;
    while (text[length] && text[length] != stop)
        length++;
    if (length)
        semihost(SYS_WRITE, (uintptr_t[]){file, (uintptr_t)text, length});
    return text + length;
}

static void write_number(uintptr_t file, uint64_t value, unsigned base)
{
    char digits[21], *first = &digits[sizeof digits - 1];
    *first = '\0';
    do
        *--first = "0123456789abcdef"[value % base];
    while (value /= base);
    write_text(file, first, '\0');
}

static void write_rounded(uintptr_t file, double value)
{
    if (value < 0)
        write_text(file, "-", '\0');
    const double size = __builtin_fabs(value);
    if (size < 0x1p64)
        write_number(file, (uint64_t)(size + 0.5), 10);
    else
        write_text(file, __builtin_isnan(size) ? "nan" : "huge", '\0');
}

static void write_formatted(uintptr_t file, const char *format, va_list arguments)
{
    while (*(format = write_text(file, format, '%'))) {
        if (format[1] == 's') {
            write_text(file, va_arg(arguments, const char *), '\0');
            format += 2;
        } else if (format[1] == 'l') {
            write_number(file, va_arg(arguments, uint64_t), format[2] == 'x' ? 16 : 10);
            format += 3;
        } else {
            write_rounded(file, va_arg(arguments, double));
            format += 4;
        }
    }
}

void print(const char *format, ...)
{
    static uintptr_t output;
    if (!output)
        output = open_console(MODE_WRITE);
    va_list arguments;
    va_start(arguments, format);
    write_formatted(output, format, arguments);
    va_end(arguments);
}

void fail(int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_formatted(open_console(MODE_APPEND), format, arguments);
    va_end(arguments);
    host_exit(status);
}
