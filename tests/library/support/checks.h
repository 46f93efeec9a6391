/* Promises of the interface. Each is checked on variations of the given product, and prints what fails. */
#ifndef GLASSMM_TESTS_CHECKS_H
#define GLASSMM_TESTS_CHECKS_H

#include "support/product.h"

product_check exact_inputs_give_the_exact_result;
product_check random_inputs_stay_within_the_error_bound;
product_check beta_zero_never_reads_c;
product_check unaligned_operands_work;
product_check byte_misaligned_operands_work;
product_check offsets_past_2_to_the_31_work;
product_check inputs_are_never_written;
product_check nan_and_infinity_reach_only_their_own_row_and_column;
product_check alpha_zero_scales_c_and_reads_no_input;
product_check k_zero_scales_c_and_reads_no_input;
product_check an_empty_c_touches_nothing;
product_check bad_arguments_return_a_status;

#endif
