/* Both kernels give the right product on PoCL, and on Oclgrind break none of its rules. */
#include "rig.h"

#include <glib.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct trial {
    const char *device, *tuning;
    number_type type;
    unsigned count;
    extent largest;
} trial;

static char *oclgrind_log;

/* The first products have the largest size; form, scalars and the kind of values cycle at different rates. */
static product draw_product(const trial *t, unsigned index, uint64_t *seed)
{
    static const double scalars[][2] = {{1, 0}, {2, -3}, {-1, 1}, {3, 0}, {0, 2}, {1, 1}, {0, 0}};
    extent size = t->largest;
    if (index >= 2)
        size = (extent){1 + next_random(seed) % size.m, 1 + next_random(seed) % size.n,
                        index % 11 == 5 ? 0 : 1 + next_random(seed) % size.k};
    product p = plain_product(t->type, index * 3 % FORM_COUNT, size);
    p.alpha = scalars[index % COUNT_OF(scalars)][0];
    p.beta = scalars[index % COUNT_OF(scalars)][1];
    p.random = index % 5 == 2;
    p.seed = next_random(seed);
    for (size_t i = 0; i < 3; i++)
        p.padding[i] = next_random(seed) % 3;
    return p;
}

static void run_trial(void **state)
{
    const trial *t = *state;
    setenv("GLASSMM_OPENCL_TUNING", t->tuning, 1);
    rig on = open_rig(t->device);
    uint64_t seed = t->type + 1;
    bool right = true;
    for (unsigned i = 0; i < t->count && right; i++)
        right = is_right_on(&on, draw_product(t, i, &seed));
    close_rig(&on);

    g_autofree char *complaints = NULL;
    assert_true(g_file_get_contents(oclgrind_log, &complaints, NULL, NULL));
    assert_string_equal(complaints, "");
    assert_true(right);
}

#define TRIAL(device, tuning, type, count, ...)                      \
    {                                                                \
        device " " #type " " tuning, run_trial, NULL, NULL, &(trial) \
        {                                                            \
            device, tuning, type, count, { __VA_ARGS__ }             \
        }                                                            \
    }

int main(void)
{
    close(g_file_open_tmp("oclgrind-XXXXXX", &oclgrind_log, NULL));
    setenv("OCLGRIND_LOG", oclgrind_log, 1);
    setenv("OCLGRIND_DATA_RACES", "1", 1);
    setenv("OCLGRIND_UNIFORM_WRITES", "1", 1);
    setenv("OCLGRIND_UNINITIALIZED", "1", 1);
    setenv("OCLGRIND_CHECK_API", "1", 1);

    /* PoCL takes over a second for each program, and Oclgrind as long for a few full work-groups. So
     * Oclgrind mostly gets small blocks, of which a small product has several each way. */
    const struct CMUnitTest tests[] = {
        TRIAL("pocl", "", F32, 56, 100, 140, 60),
        TRIAL("pocl", "", F32, 4, 400, 70, 530),
        TRIAL("pocl", "", F64, 24, 40, 70, 600),
        TRIAL("pocl", "", I32, 24, 40, 140, 600),
        TRIAL("pocl", "gpu", F32, 56, 270, 140, 40),
        TRIAL("oclgrind", "", F32, 1, 9, 66, 3),
        TRIAL("oclgrind", "", F64, 1, 66, 5, 3),
        TRIAL("oclgrind", "gpu,tiles_down=2,tiles_across=2,depth=4", I32, 8, 18, 11, 9),
        TRIAL("oclgrind", "gpu,rows=1,vectors=2,width=2,tiles_down=2,tiles_across=4,depth=2", F64, 8, 5, 19,
              11),
        TRIAL("oclgrind", "cpu,vectors=4,width=16", F32, 2, 7, 67, 3),
        TRIAL("oclgrind", "cpu,tiles_down=2,depth=4", F32, 16, 15, 19, 9),
        TRIAL("oclgrind", "cpu,tiles_down=2,depth=4", F64, 8, 15, 9, 9),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    unlink(oclgrind_log);
    g_free(oclgrind_log);
    return failures;
}
