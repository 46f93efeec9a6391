/* Checks sizes, counts them, and records which back ends were swept. */
#include "support/sweeping.h"

#include "support/checks.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static size_t sizes_checked;

bool is_right_on_any_input(product p, workbench *w)
{
    sizes_checked++;
    return exact_inputs_give_the_exact_result(p, w) && beta_zero_never_reads_c(p, w) &&
           random_inputs_stay_within_the_error_bound(p, w);
}

bool is_right_on_one_input(product p, workbench *w)
{
    static product_check *const checks[] = {exact_inputs_give_the_exact_result, beta_zero_never_reads_c,
                                            random_inputs_stay_within_the_error_bound};
    /* Drawn, since a fixed rotation could keep in step with the sizes. */
    uint64_t seed = ++sizes_checked;
    return checks[next_random(&seed) % COUNT_OF(checks)](p, w);
}

static bool leave_record(const char *folder)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, glass_get_backend());
    FILE *record = fopen(path, "w");
    if (!record)
        perror(path);
    return record && fclose(record) == 0;
}

bool conclude_sweep(bool right)
{
    printf("%s: %s after %zu sizes\n", glass_get_backend(), right ? "right" : "FAILED", sizes_checked);
    fflush(stdout);
    sizes_checked = 0;
    const char *folder = getenv("SWEEP_RECORDS");
    return right && (!folder || leave_record(folder));
}
