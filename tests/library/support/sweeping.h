/* What the sweeps share: the checks that each size gets, and the verdict on a back end. */
#ifndef GLASSMM_TESTS_SWEEPING_H
#define GLASSMM_TESTS_SWEEPING_H

#include "support/product.h"

/* Exact inputs, beta = 0 and random inputs, with the guard page behind the operands and before them. */
product_check is_right_on_any_input;
/* For emulators: one of those three. */
product_check is_right_on_one_input;

/* Prints the verdict on the back end in use, and returns it. If SWEEP_RECORDS names a folder, a back end that
 * is right leaves a file of its name there. */
bool conclude_sweep(bool right);

#endif
