/* The library as a guest in someone else's process: fork and dlclose. */
#include "support/harness.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static void multiply_on_three_threads(void)
{
    REQUIRE(check_once(shared_product()));
    REQUIRE(count_threads() == 3);
}

static void multiply_and_fork_again(void)
{
    multiply_on_three_threads();
    REQUIRE(passes_in_child(multiply_on_three_threads));
}

static void parent_and_child_both_multiply_after_fork(void)
{
    glass_set_num_threads(3);
    multiply_on_three_threads();
    REQUIRE(passes_in_child(multiply_and_fork_again));
    multiply_on_three_threads();
}

static atomic_bool stop;
static atomic_size_t products_done;

static void *multiply_until_stopped(void *bench)
{
    product p = shared_product();
    p.beta = 0;
    while (!atomic_load(&stop)) {
        REQUIRE(call_library(&p, bench) == GLASS_OK);
        atomic_fetch_add(&products_done, 1);
    }
    return NULL;
}

static bool multiplying_has_begun(void) { return atomic_load(&products_done) > 0; }

static void fork_is_safe_while_another_thread_multiplies(void)
{
    glass_set_num_threads(3);
    product p = shared_product();
    p.beta = 0;
    workbench w = open_workbench(USUAL_CAPACITY);
    prepare_product(&p, &w);
    pthread_t other;
    REQUIRE(pthread_create(&other, NULL, multiply_until_stopped, &w) == 0);
    REQUIRE(eventually(multiplying_has_begun));
    for (int round = 0; round < 6; round++)
        REQUIRE(passes_in_child(multiply_on_three_threads));
    atomic_store(&stop, true);
    pthread_join(other, NULL);
    REQUIRE(result_is_right(&p, &w));
    close_workbench(&w);
}

static bool is_alone(void) { return count_threads() == 1; }

static void load_multiply_and_unload(void)
{
    void *library = dlopen(GLASSMM_SHARED_LIBRARY, RTLD_NOW | RTLD_LOCAL);
    REQUIRE(library);
    __typeof__(&glass_gemm_f32) gemm = (__typeof__(gemm))dlsym(library, "glass_gemm_f32");
    REQUIRE(gemm);

    product p = shared_product();
    workbench w = open_workbench(USUAL_CAPACITY);
    prepare_product(&p, &w);
    REQUIRE(gemm(GLASS_ROW_MAJOR, GLASS_NO_TRANS, GLASS_TRANS, p.size.m, p.size.n, p.size.k, (float)p.alpha,
                 (void *)w.a.data, w.a.stride, (void *)w.b.data, w.b.stride, (float)p.beta, (void *)w.c.data,
                 w.c.stride) == GLASS_OK);
    REQUIRE(count_threads() == 3);
    REQUIRE(dlclose(library) == 0);

    REQUIRE(!dlopen(GLASSMM_SHARED_LIBRARY, RTLD_NOW | RTLD_NOLOAD));
    REQUIRE(eventually(is_alone));
    REQUIRE(result_is_right(&p, &w));
    close_workbench(&w);
}

static void dlclose_leaves_no_thread_or_fork_handler_behind(void)
{
    setenv("GLASSMM_NUM_THREADS", "3", 1);
    for (int round = 0; round < 3; round++)
        load_multiply_and_unload();
    REQUIRE(passes_in_child(load_multiply_and_unload));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        child_test(parent_and_child_both_multiply_after_fork),
        child_test(fork_is_safe_while_another_thread_multiplies),
        child_test(dlclose_leaves_no_thread_or_fork_handler_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
