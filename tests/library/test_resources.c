/* How much memory, stack and how many threads the library takes, and what it does when they are refused.
 *
 * The linker routes the calls below through this file. The parent never multiplies, so no child inherits a
 * cached workspace. */
#include "support/harness.h"
#include "support/routes.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>

static atomic_bool in_library, memory_is_refused;
static atomic_size_t allocations, mapped_bytes, peak_bytes, threads_asked, threads_granted = SIZE_MAX;

static bool may_allocate(void)
{
    if (!in_library)
        return true;
    allocations++;
    if (memory_is_refused)
        errno = ENOMEM;
    return !memory_is_refused;
}

WRAPPED(void *, malloc, (size_t size)) { return may_allocate() ? __real_malloc(size) : NULL; }

WRAPPED(void *, calloc, (size_t count, size_t size))
{
    return may_allocate() ? __real_calloc(count, size) : NULL;
}

WRAPPED(void *, mmap, (void *address, size_t size, int access, int flags, int file, off_t offset))
{
    if (!may_allocate())
        return MAP_FAILED;
    if (in_library)
        mapped_bytes += size;
    if (mapped_bytes > peak_bytes)
        peak_bytes = mapped_bytes;
    return __real_mmap(address, size, access, flags, file, offset);
}

WRAPPED(int, munmap, (void *address, size_t size))
{
    if (in_library)
        mapped_bytes -= size;
    return __real_munmap(address, size);
}

WRAPPED(int, pthread_create,
        (pthread_t * thread, const pthread_attr_t *options, void *(*run)(void *), void *argument))
{
    if (in_library && threads_asked++ >= threads_granted)
        return EAGAIN;
    return __real_pthread_create(thread, options, run, argument);
}

static void call_watched(const product *p, const workbench *w)
{
    in_library = true;
    REQUIRE(call_library(p, w) == GLASS_OK);
    in_library = false;
}

static bool check_watched(product p, workbench *w)
{
    prepare_product(&p, w);
    call_watched(&p, w);
    return result_is_right(&p, w);
}

static bool check_watched_once(product p)
{
    workbench w = open_workbench(USUAL_CAPACITY);
    bool right = check_watched(p, &w);
    close_workbench(&w);
    return right;
}

static void small_products_neither_allocate_nor_start_a_thread(void)
{
    pretended_l2_bytes = 0;
    glass_set_num_threads(8);
    for (size_t backend = 0; next_backend(&backend);)
        for (number_type type = F32; type < TYPE_COUNT; type++)
            for (unsigned form = 0; form < FORM_COUNT; form++) {
                REQUIRE(check_watched_once(plain_product(type, form, (extent){4, 4, 4})));
                REQUIRE(check_watched_once(plain_product(type, form, (extent){32, 32, 32})));
            }
    REQUIRE(allocations == 0 && threads_asked == 0);
    REQUIRE(check_watched_once(shared_product()));
    REQUIRE(allocations > 0 && threads_asked > 0);
}

static void a_repeated_product_reuses_its_workspace(void)
{
    glass_set_num_threads(1);
    REQUIRE(check_watched_once(shared_product()));
    size_t after_first = allocations;
    REQUIRE(check_watched_once(shared_product()));
    REQUIRE(after_first > 0 && allocations == after_first);
}

/* Sizes too large to run are checked on their plans, in test_plans.c. */
static void workspace_stays_under_16_mb_a_thread(void)
{
    static const extent sizes[] = {{100, 9000, 600}, {9000, 100, 600}, {40, 40, 100000}};
    pretended_l2_bytes = 0;
    workbench w = open_workbench(USUAL_CAPACITY);
    for (size_t threads = 1; threads <= 2; threads++) {
        glass_set_num_threads(threads);
        for (size_t i = 0; i < COUNT_OF(sizes); i++) {
            product p = plain_product(F64, TRANSPOSE_B, sizes[i]);
            prepare_product(&p, &w);
            call_watched(&p, &w);
        }
        REQUIRE(peak_bytes > 0 && peak_bytes < threads * 16 * 1000 * 1000);
    }
    close_workbench(&w);
}

static void without_threads_the_caller_does_the_work(void)
{
    glass_set_num_threads(4);
    for (size_t granted = 0; granted < 3; granted++) {
        threads_asked = 0;
        threads_granted = granted > 0;
        REQUIRE(check_watched_once(shared_product()));
        REQUIRE(threads_asked > threads_granted && count_threads() == 1 + granted);
    }
}

typedef struct call {
    const product *job;
    const workbench *bench;
} call;

static void *run_call(void *argument)
{
    const call *c = argument;
    call_watched(c->job, c->bench);
    return NULL;
}

static bool works_on_a_small_stack(product p, workbench *w)
{
    pthread_t thread;
    pthread_attr_t options;
    pthread_attr_init(&options);
    /* The guard is wide, so that a large frame cannot step over it. */
    REQUIRE(pthread_attr_setstacksize(&options, 64 << 10) == 0 &&
            pthread_attr_setguardsize(&options, 1 << 20) == 0);
    prepare_product(&p, w);
    REQUIRE(pthread_create(&thread, &options, run_call, &(call){&p, w}) == 0 &&
            pthread_join(thread, NULL) == 0);
    pthread_attr_destroy(&options);
    return result_is_right(&p, w);
}

static void a_64_kb_stack_is_enough(void) { REQUIRE(holds_on_every_route(1, works_on_a_small_stack)); }

static void without_memory_every_route_still_works_on_that_stack(void)
{
    memory_is_refused = true;
    REQUIRE(holds_on_every_route(1, works_on_a_small_stack));
    REQUIRE(allocations > 0);
}

static void without_memory_shared_products_still_work(void)
{
    memory_is_refused = true;
    REQUIRE(holds_on_every_route(3, works_on_a_small_stack));
    REQUIRE(allocations > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        child_test(small_products_neither_allocate_nor_start_a_thread),
        child_test(a_repeated_product_reuses_its_workspace),
        child_test(workspace_stays_under_16_mb_a_thread),
        child_test(without_threads_the_caller_does_the_work),
        child_test(a_64_kb_stack_is_enough),
        child_test(without_memory_every_route_still_works_on_that_stack),
        child_test(without_memory_shared_products_still_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
