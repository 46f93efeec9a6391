/* The thread pool: results that do not depend on it, many callers at once, and sleep. */
#include "support/harness.h"
#include "support/routes.h"

#include <fenv.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { CALLERS = 64, MOST_THREADS = 7 };

static char *copy_of_c(const workbench *w)
{
    return memcpy(allocate(operand_bytes(&w->c), 1), w->c.data, operand_bytes(&w->c));
}

/* Multiplies from the given C, and leaves the result in the workbench. */
static void multiply_from(const char *start, const product *p, workbench *w, size_t threads, int rounding)
{
    memcpy(w->c.data, start, operand_bytes(&w->c));
    glass_set_num_threads(threads);
    fesetround(rounding);
    REQUIRE(call_library(p, w) == GLASS_OK);
    REQUIRE(fegetround() == rounding);
    fesetround(FE_TONEAREST);
}

static bool has_the_same_bits_on_any_threads(product p, workbench *w, int rounding)
{
    static const size_t counts[] = {2, 3, MOST_THREADS};
    p.random = true;
    prepare_product(&p, w);
    char *start = copy_of_c(w);
    multiply_from(start, &p, w, 1, rounding);
    char *alone = copy_of_c(w);
    bool same = true;
    for (size_t i = 0; i < COUNT_OF(counts) && same; i++) {
        multiply_from(start, &p, w, counts[i], rounding);
        same = memcmp(alone, w->c.data, operand_bytes(&w->c)) == 0 && surroundings_are_intact(&w->c);
    }
    free(start);
    free(alone);
    return same || complain(&p, "differs from the result on one thread");
}

static bool is_reproducible(product p, workbench *w)
{
    return has_the_same_bits_on_any_threads(p, w, FE_TONEAREST);
}

static void results_do_not_depend_on_the_thread_count(void **state)
{
    (void)state;
    assert_true(holds_on_every_route(MOST_THREADS, is_reproducible));
    assert_true(count_threads() > 3);
}

static void workers_follow_the_callers_rounding_mode(void **state)
{
    (void)state;
    static const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_TOWARDZERO, FE_TONEAREST};
    workbench w = open_workbench(USUAL_CAPACITY);
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        product p = shared_product();
        p.type = i % 2 ? F64 : F32;
        assert_true(has_the_same_bits_on_any_threads(p, &w, modes[i]));
    }
    close_workbench(&w);
}

typedef struct caller {
    pthread_t thread;
    pthread_barrier_t *start;
    product job;
    bool right;
} caller;

static void *call_with_the_others(void *argument)
{
    caller *self = argument;
    workbench w = open_workbench(USUAL_CAPACITY);
    prepare_product(&self->job, &w);
    pthread_barrier_wait(self->start);
    self->right = true;
    for (int round = 0; round < 2; round++)
        self->right &= call_library(&self->job, &w) == GLASS_OK;
    self->right &= result_is_right(&self->job, &w);
    close_workbench(&w);
    return NULL;
}

static void sixty_four_threads_can_call_at_once(void **state)
{
    (void)state;
    caller callers[CALLERS];
    pthread_barrier_t start;
    pthread_barrier_init(&start, NULL, CALLERS);
    glass_set_num_threads(3);
    for (unsigned i = 0; i < CALLERS; i++) {
        /* From the smallest, which need neither the pool nor workspace, to those that compete for both. */
        path_list *paths = find_paths(i % TYPE_COUNT, 3);
        product job = paths->products[paths->count * i / CALLERS];
        free(paths);
        job.beta = 0;
        job.seed = i;
        callers[i] = (caller){.start = &start, .job = job};
        REQUIRE(pthread_create(&callers[i].thread, NULL, call_with_the_others, &callers[i]) == 0);
    }
    bool right = true;
    for (size_t i = 0; i < CALLERS; i++)
        right &= pthread_join(callers[i].thread, NULL) == 0 && callers[i].right;
    pthread_barrier_destroy(&start);
    assert_true(right);
}

/* A worker that spins or yields is always ready to run. */
static bool workers_sleep(void) { return count_busy_workers() == 0; }

static void idle_workers_sleep_and_wake_again(void **state)
{
    (void)state;
    glass_set_num_threads(3);
    for (int round = 0; round < 2; round++) {
        assert_true(check_once(shared_product()));
        assert_true(count_threads() >= 3);
        assert_true(eventually(workers_sleep));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_do_not_depend_on_the_thread_count),
        cmocka_unit_test(workers_follow_the_callers_rounding_mode),
        cmocka_unit_test(sixty_four_threads_can_call_at_once),
        cmocka_unit_test(idle_workers_sleep_and_wake_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
