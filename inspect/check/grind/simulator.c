/* Keeps a second runner on Oclgrind, and reads what each call makes it say. */
#include "inspect/check/grind/simulator.h"

#include "inspect/check/sweep/experiment.h"
#include "inspect/subject/opencl/source.h"

enum { LARGEST_TILE = 512, CALL_SECONDS = 10, SLOWEST_TERMS_A_SECOND = 10000 };

/* Oclgrind follows an unset value through operators, but not through these functions. */
static const char plain_arithmetic[] =
    "#define mad(a, b, c) ((a) * (b) + (c))\n"
    "#define fma(a, b, c) ((a) * (b) + (c))\n"
    "#define GLASSMM_DOTS(T) \\\n"
    "__attribute__((overloadable)) T glassmm_dot(T a, T b) { return a * b; } \\\n"
    "__attribute__((overloadable)) T glassmm_dot(T##2 a, T##2 b) { a *= b; return a.x + a.y; } \\\n"
    "__attribute__((overloadable)) T glassmm_dot(T##3 a, T##3 b) { a *= b; return a.x + a.y + a.z; } \\\n"
    "__attribute__((overloadable)) T glassmm_dot(T##4 a, T##4 b) { a *= b; return a.x + a.y + a.z + a.w; }\n"
    "GLASSMM_DOTS(float) GLASSMM_DOTS(double)\n"
    "#define dot(a, b) glassmm_dot(a, b)\n";

struct simulator {
    subject subject;
    program program;
    opencl_program opencl;
    bool is_quick; /* the runner simulates only the first and the last group */
};

simulator *simulator_new(const subject *s, const char *source)
{
    simulator *sim = g_new(simulator, 1);
    *sim = (simulator){.subject = *s, .program = *s->program, .opencl = *s->program->opencl};
    sim->subject.runner = NULL;
    sim->subject.program = &sim->program;
    sim->program.opencl = &sim->opencl;
    sim->program.folder = NULL;
    sim->opencl.source = g_strconcat(plain_arithmetic, source ? source : sim->opencl.source, NULL);
    /* An optimiser folds unset values away, and merges the lines of accesses. The folder is named so that
     * clang does not cut from a path what it shares with the current one. */
    sim->opencl.options =
        g_strjoin(" ", "-cl-opt-disable -fdebug-compilation-dir=/", sim->opencl.options, NULL);
    return sim;
}

void simulator_free(simulator *sim)
{
    if (!sim)
        return;
    g_clear_pointer(&sim->subject.runner, runner_close);
    g_clear_pointer(&sim->program.folder, workdir_free);
    g_free(sim->opencl.source);
    g_free(sim->opencl.options);
    g_free(sim);
}

static size_t group_count(const subject *s, shape size)
{
    ndrange range;
    if (!launch_evaluate(&s->convention.launch, s->convention.layout, size, &range, NULL))
        return 0;
    size_t count = 1;
    for (size_t i = 0; i < MOST_DIMENSIONS; i++)
        count *= range.global[i] / range.local[i];
    return count;
}

/* The size up to which the launch does not grow. */
static size_t tile_along(const subject *s, int axis)
{
    size_t groups = 0;
    for (size_t edge = 1; edge <= LARGEST_TILE; edge++) {
        shape size = {axis == AXIS_M ? edge : LARGEST_TILE, axis == AXIS_N ? edge : LARGEST_TILE, 1};
        size_t now = group_count(s, size);
        if (groups && now > groups)
            return edge - 1;
        groups = MAX(groups, now);
    }
    return 1;
}

shape group_tile(const subject *s) { return (shape){tile_along(s, AXIS_M), tile_along(s, AXIS_N), 0}; }

static bool start(simulator *sim, bool is_quick, GError **error)
{
    if (sim->subject.runner && sim->is_quick == is_quick)
        return true;
    if (!sim->program.folder)
        sim->program.folder = workdir_new(error);
    if (!sim->program.folder || !source_write_silent(&sim->program, error))
        return false;
    /* One thread, so that the same report comes first in every run. */
    const char *const settings[] = {"OCLGRIND_DATA_RACES=1",
                                    "OCLGRIND_UNINITIALIZED=1",
                                    "OCLGRIND_UNIFORM_WRITES=0",
                                    "OCLGRIND_INTERACTIVE=0",
                                    "OCLGRIND_NUM_THREADS=1",
                                    "OCLGRIND_MAX_ERRORS=300",
                                    is_quick ? "OCLGRIND_QUICK=1" : "OCLGRIND_QUICK=0",
                                    NULL};
    device_options options = {.device = "oclgrind", .settings = settings, .has_tight_buffers = true};
    g_clear_pointer(&sim->subject.runner, runner_close);
    sim->subject.runner = runner_open_device(&sim->program, &options, error);
    sim->is_quick = is_quick;
    return sim->subject.runner != NULL;
}

static bool call_once(simulator *sim, const trial *t, double terms, hazard_log *out, GError **error)
{
    stage st;
    g_auto(outcome) o = {0};
    if (!experiment_lay(&st, &sim->subject, &(experiment){.trial = *t}, error))
        return false;
    st.call.seconds = CALL_SECONDS + terms / SLOWEST_TERMS_A_SECOND;
    if (!stage_run(&st, &o, error))
        return false;
    *out = hazard_log_parse(runner_driver_output(sim->subject.runner));
    /* The limit of reports is the process's, not the launch's. */
    if (out->reports > 0)
        g_clear_pointer(&sim->subject.runner, runner_close);
    if (out->hazards->len > 0)
        return true;
    if (out->fatal)
        return fail(error, "Oclgrind cannot run the kernel: %s", out->fatal);
    if (o.ending != CALL_RETURNED)
        return fail(error, "Oclgrind %s", o.ending == CALL_HUNG ? "did not finish" : "crashed");
    return !out->is_cut_short || fail(error, "Oclgrind reached its limit of reports on harmless ones");
}

bool simulator_run(simulator *sim, const trial *t, hazard_log *out, GError **error)
{
    double terms = shape_terms(t->size), groups = (double)group_count(&sim->subject, t->size);
    bool is_quick = terms > 2 * SIMULATED_TERMS && groups > 2;
    if (is_quick)
        terms *= 2 / groups;
    if (terms > MOST_SIMULATED_TERMS)
        return fail(error, "the shape is too large for Oclgrind; give a smaller --shape too");
    return start(sim, is_quick, error) && call_once(sim, t, terms, out, error);
}
