/* cmocka, and what the tests of process-wide state need beside it. */
#ifndef GLASSMM_TESTS_HARNESS_H
#define GLASSMM_TESTS_HARNESS_H

#include "support/product.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

/* cmocka's assertions work only on the main thread of the first process. Elsewhere, this one aborts. */
#define REQUIRE(condition) ((condition) ? (void)0 : requirement_failed(__FILE__, __LINE__, #condition))
_Noreturn void requirement_failed(const char *file, int line, const char *condition);

/* Runs the body in a forked child, which is killed if it hangs. True if the body returns. */
bool passes_in_child(void (*body)(void));

/* A cmocka test that runs `body` in a child, and so finds the library as the parent left it. */
#define child_test(body) {#body, run_child_test, NULL, NULL, (void *)(body)}
void run_child_test(void **state);

size_t count_threads(void);
/* How many threads, other than the main one, are running or ready to. */
size_t count_busy_workers(void);
/* Polls until the condition holds. The limit only turns a hang into a failure. */
bool eventually(bool (*condition)(void));

/* A product that is large enough to be packed, and shared between threads. */
product shared_product(void);
/* check_product on a workbench of its own. */
bool check_once(product p);

#endif
