/* Settings are worked out on first use. Threads that race to do so find the same values, so no lock is
 * needed. */
#include "gemm/backend.h"
#include "platform/platform.h"

#include <glassmm/glassmm.h>

static const gmm_backend backends[] = {
#define GMM_BACKEND(name, needs) {#name, needs, {&gmm_##name##_f32, &gmm_##name##_f64, &gmm_##name##_i32}},
#include "kernels/kernels.def"
#undef GMM_BACKEND
};
enum { BACKEND_COUNT = sizeof backends / sizeof *backends };

_Atomic(const gmm_backend *) gmm_quiet_backend;
static _Atomic(const gmm_backend *) current;
static _Atomic(const char *) reason;
static atomic_bool verbose;
static atomic_size_t threads, l2_bytes;
static atomic_uint features;

/* The core also builds without libc. */
static bool same_text(const char *x, const char *y)
{
    while (*x && *x == *y)
        x++, y++;
    return *x == *y;
}

static bool runs_here(const gmm_backend *backend) { return !(backend->needs & ~gmm_cpu_features()); }

static glass_status find_backend(const char *name, const gmm_backend **found)
{
    for (size_t i = 0; name && i < BACKEND_COUNT; i++) {
        if (!same_text(name, backends[i].name))
            continue;
        if (!runs_here(&backends[i]))
            return GLASS_UNAVAILABLE_BACKEND;
        *found = &backends[i];
        return GLASS_OK;
    }
    return GLASS_UNKNOWN_BACKEND;
}

static const gmm_backend *default_backend(void)
{
    const gmm_backend *backend = &backends[BACKEND_COUNT - 1];
    while (backend > backends && !runs_here(backend))
        backend--;
    const char *wanted = gmm_environment("GLASSMM_BACKEND");
    if (!wanted)
        reason = "the fastest here";
    else if (find_backend(wanted, &backend) == GLASS_OK)
        reason = "from GLASSMM_BACKEND";
    else
        reason = "GLASSMM_BACKEND names none that runs here";
    return backend;
}

/* Repeats until the copy is current, in case another thread chose a back end meanwhile. */
static void publish_backend(void)
{
    const char *level = gmm_environment("GLASSMM_VERBOSE");
    verbose = level && !same_text(level, "0");
    const gmm_backend *backend;
    do {
        backend = current;
        gmm_quiet_backend = verbose ? NULL : backend;
    } while (backend != current);
}

const gmm_backend *gmm_current_backend(void)
{
    const gmm_backend *backend = current;
    if (backend)
        return backend;
    atomic_compare_exchange_strong(&current, &backend, default_backend());
    publish_backend();
    return current;
}

gmm_machine gmm_current_machine(void)
{
    if (!l2_bytes) {
        features = gmm_cpu_features();
        l2_bytes = gmm_cpu_l2_bytes();
    }
    return (gmm_machine){.threads = glass_get_num_threads(),
                         .l2_bytes = l2_bytes,
                         .workspace_bytes = gmm_max(gmm_workspace_bytes(), GMM_STACK_WORKSPACE),
                         .features = features,
                         .streaming_bytes = features & GMM_CPU_SME ? gmm_cpu_streaming_bytes() : 0};
}

bool gmm_is_verbose(void) { return verbose; }

void gmm_log_plan(gmm_type type, bool swapped, const gmm_problem *p, const gmm_plan *plan)
{
    if (!verbose)
        return;
    static const char *const types[GMM_TYPE_COUNT] = {"f32", "f64", "i32"};
    static const char *const routes[GMM_ROUTE_COUNT] = {
        [GMM_ROUTE_DIRECT] = "direct (packing would not pay)",
        [GMM_ROUTE_PACKED] = "packed (one operand is reused or transposed)",
        [GMM_ROUTE_THIN] = "thin (one operand is read once)",
        [GMM_ROUTE_DOTS] = "thin, as dot products (one operand is read once, along k)",
        [GMM_ROUTE_OUTER] = "outer products (large enough to pay for streaming mode)",
        [GMM_ROUTE_DEEP] = "deep (one small tile, whose sums take turns along k)",
        [GMM_ROUTE_ELEMENTS] = "by elements (vectors would not pay)"};
    const size_t parts = plan->row_parts * plan->column_parts;
    gmm_log("glassmm: %s %zux%zux%zu on %s (%s), %s, blocks of %zux%zux%zu, %zu thread%s\n", types[type],
            swapped ? p->n : p->m, swapped ? p->m : p->n, p->k, current->name, reason,
            plan->integers ? "packed (with arithmetic to suit the range of each block)" : routes[plan->route],
            swapped != plan->flip ? plan->nc : plan->mc, swapped != plan->flip ? plan->mc : plan->nc,
            plan->kc, parts, parts == 1 ? "" : "s");
}

const char *glass_backend_name(size_t index) { return index < BACKEND_COUNT ? backends[index].name : NULL; }

glass_status glass_backend_status(const char *name)
{
    const gmm_backend *backend;
    return find_backend(name, &backend);
}

const char *glass_get_backend(void) { return gmm_current_backend()->name; }

glass_status glass_set_backend(const char *name)
{
    const gmm_backend *backend;
    if (name) {
        glass_status status = find_backend(name, &backend);
        if (status != GLASS_OK)
            return status;
        reason = "from glass_set_backend";
    } else {
        backend = default_backend();
    }
    current = backend;
    publish_backend();
    return GLASS_OK;
}

size_t glass_get_num_threads(void)
{
    size_t count = threads;
    if (count)
        return count;
    size_t by_default = gmm_min(gmm_default_threads(), GMM_MOST_THREADS);
    return atomic_compare_exchange_strong(&threads, &count, by_default) ? by_default : count;
}

void glass_set_num_threads(size_t count) { threads = gmm_min(count, GMM_MOST_THREADS); }
