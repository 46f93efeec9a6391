/* Asks the library's planner for the smallest products that take each of its paths. */
#ifndef GLASSMM_TESTS_ROUTES_H
#define GLASSMM_TESTS_ROUTES_H

#include "gemm/plan.h"
#include "support/product.h"

/* The kernel of the back end in use. */
const gmm_kernel *kernel_of(number_type type);
/* The sizes and strides that the planner sees. */
gmm_problem problem_of(const product *p);
/* The plan that the library makes for this product on the back end in use. */
gmm_plan plan_of(const product *p, size_t threads);

/* The elements in a vector of the outer route, or 0 if the back end in use has none on this CPU. */
size_t outer_lanes(number_type type);
/* Whether tests must reach the route on the back end in use. SME's other routes are NEON's, and tested there.
 */
bool must_reach(number_type type, gmm_route route);

/* A ladder of sizes, quickest to check first. Null past the last. */
const extent *candidate_size(size_t index);

/* The same sums in the other layout, where A and B, and m and n, change places. */
product mirrored(product p);

enum { MOST_PATHS = 256 };

typedef struct path_list {
    size_t count;
    product products[MOST_PATHS];
} path_list;

/* A product for each pair of transposes and each kind of plan: its route, what it copies, whether it needs
 * memory, and along which sizes it is cut into blocks or shared. Layouts alternate. The caller frees it. */
path_list *find_paths(number_type type, size_t threads);

/* Runs the check on all those products, on the back end in use. Fails too if they miss a route. */
bool holds_on_this_backend(size_t threads, product_check *check);
/* Likewise on every back end that runs here. */
bool holds_on_every_route(size_t threads, product_check *check);

#endif
