/* Prints what macros expand to, and which conditions hold: the corners of C99's section 6.10. */
#define TEXT(...) #__VA_ARGS__
#define SHOW(...) printf("%s\n", TEXT(__VA_ARGS__));
#define x 2
#define f(a) f(x * (a))
#define g f
#define z z[0]
#define t(a) a
#define join(a, b, c) a##b##c
#define NOTHING
#define ping pong
#define pong ping
#define half_call(a) a * other
#define other(a) half_call(a)
#define COUNT(...) PICK(_, ##__VA_ARGS__, 3, 2, 1, 0)
#define PICK(a, b, c, d, n, ...) n
#define LATER(m) m NOTHING
#define HAS_X defined(x)

__kernel void run(__global int *out)
{
    SHOW(f(y+1) + f(f(z)) % t(t(g)(0) + t)(1))
    SHOW(join(1,2,3) join(,4,5) join(6,,7) join(8,9,) join(,,x) join(,,) join(<,<,=))
    SHOW(ping pong half_call(2)(9) t (1) t)
    SHOW(COUNT(a) COUNT(a, (b, c)) LATER(t)(5) t(LATER(t)(5)))
    SHOW('"' "\\" 1e+x 0x1p-3 a/**/b)
    printf("%d %d\n", -t(-1), t(1)+t(+1));
#if -1 < 0u || (2 + 3 * 4 != 14) || (1 << 4 >> 2) != 4 || 7 / 2 % 2 != 1 || ~0 != -1 || 010 + 0x10 != 24
    SHOW(wrong)
#elif (x ? 0 : 1) || !HAS_X || !defined NOTHING || (6 & 3 | 8 ^ 1) != 11 || 1 - 2 - 3 >= -3
    SHOW(wrong again)
#else
#undef x
#if !x && !defined(x)
    SHOW(right x)
#endif
#endif
}
