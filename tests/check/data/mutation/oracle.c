/* `oracle FUNCTION` runs that function of its own program on every small shape, by brute force and with
 * nothing of glassmm. Exit status 0: it multiplies. 1, or death by a signal: it does not. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef void kernel(int, int, int, const float *, int, const float *, int, float *, int);

enum { CELLS = 1024, GUARD = 1 << 20 };

static float *arena[3], expected[3][CELLS];

static int multiplies(kernel *mm, int m, int n, int k, int pad, int at_end)
{
    const int rows[] = {m, k, m}, columns[] = {k, n, n}, ld[] = {k + pad, n + 2 * pad, n + 3 * pad};
    int start[3];
    for (int x = 0; x < 3; x++) {
        start[x] = at_end ? CELLS - (rows[x] - 1) * ld[x] - columns[x] : 0;
        memcpy(expected[x], arena[x], sizeof expected[x]);
    }
    for (int i = 0; i < m; i++) {
        for (int j = 0; j < n; j++) {
            float sum = 0;
            for (int p = 0; p < k; p++)
                sum += arena[0][start[0] + i * ld[0] + p] * arena[1][start[1] + p * ld[1] + j];
            expected[2][start[2] + i * ld[2] + j] = sum;
            arena[2][start[2] + i * ld[2] + j] = sum + 1;
        }
    }
    mm(m, n, k, arena[0] + start[0], ld[0], arena[1] + start[1], ld[1], arena[2] + start[2], ld[2]);
    for (int x = 0; x < 3; x++) {
        if (memcmp(expected[x], arena[x], sizeof expected[x]) != 0)
            return 0;
    }
    return 1;
}

int main(int argc, char **argv)
{
    kernel *mm = argc == 2 ? (kernel *)dlsym(RTLD_DEFAULT, argv[1]) : NULL;
    if (!mm)
        return 2;
    alarm(60);
    for (int x = 0; x < 3; x++) {
        char *region = mmap(NULL, 2 * GUARD, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        arena[x] = (float *)(region + GUARD);
        if (region == MAP_FAILED || mprotect(arena[x], sizeof expected[x], PROT_READ | PROT_WRITE) != 0)
            return 2;
        for (int i = 0; i < CELLS; i++)
            arena[x][i] = 1 + rand() % 99;
    }
    for (int m = 1; m <= 5; m++)
        for (int n = 1; n <= 25; n++)
            for (int k = 1; k <= 25; k++)
                for (int variant = 0; variant < 4; variant++)
                    if (!multiplies(mm, m, n, k, variant / 2, variant % 2))
                        return 1;
    return 0;
}
