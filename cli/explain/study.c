/* Chooses between running and reading, and takes either way as far as the groups. */
#include "cli/explain/study.h"

#include "cli/progress.h"
#include "inspect/explain/telling.h"
#include "inspect/subject/compile/toolchain.h"

/* About two seconds of stepping. */
enum { X86_STEPS = 20000, ARM_STEPS = 100000 };

static void print_notes(const GPtrArray *notes)
{
    for (guint i = 0; notes && i < notes->len; i++)
        console_note("%s", (const char *)g_ptr_array_index(notes, i));
}

static bool is_assembly(const request *r)
{
    return r->files && !r->files[1] && g_regex_match_simple("\\.(s|S|sx)$", r->files[0], G_REGEX_RAW, 0);
}

static char *first_line(const GError *failure)
{
    char *line = g_strndup(failure->message, strcspn(failure->message, "\n"));
    if (g_str_has_suffix(line, ":"))
        line[strlen(line) - 1] = '\0';
    return line;
}

/* Assembly that no assembler takes, or that has no function, is read as a listing is. */
static listing *read_kernel(study *s, const request *r, GError **error)
{
    g_autoptr(GError) failure = NULL;
    progress *step = progress_begin("compiling");
    s->unrun = program_compile(r, &failure);
    progress_end(step);
    if (s->unrun) {
        print_notes(s->unrun->notes);
        return listing_of_program(s->unrun, error);
    }
    listing *l = is_assembly(r) ? listing_of_text(r->files[0], r->function, NULL) : NULL;
    if (!l)
        g_propagate_error(error, g_steal_pointer(&failure));
    return l;
}

static bool refuse_run(const GError *failure, GError **error)
{
    return fail(error, "%s\n  --static explains the code without running it", failure->message);
}

/* Why no Arm code can be watched here, or null if it can. */
static char *lack_of_emulator(isa kind)
{
    g_auto(launcher) qemu = {0};
    g_autoptr(GError) lack = NULL;
    if (kind != ISA_A64 || launcher_init_for_tracing(&qemu, ARM_NEON, 0, false, &lack))
        return NULL;
    return g_strdup(lack->message);
}

/* Options that tell how to call a kernel show that a run is expected, so only this machine excuses it. */
static bool read_instead(study *s, const origin *o, const GError *failure, GError **error)
{
    const request *r = &o->request;
    s->listing = read_kernel(s, r, error);
    if (!s->listing)
        return false;
    s->static_reason = lack_of_emulator(s->listing->isa);
    if (s->static_reason)
        return true;
    if (s->unrun && s->unrun->target > target_limit(target_isa(s->unrun->target)))
        s->static_reason = g_strdup_printf("this CPU lacks %s", target_title(s->unrun->target));
    else if (r->args || r->shape_count || o->matrix_files[MATRIX_A])
        return refuse_run(failure, error);
    else
        s->static_reason = first_line(failure);
    return true;
}

static bool find_listing(study *s, origin *o, bool is_static, GError **error)
{
    const request *r = &o->request;
    if (o->kind == ORIGIN_TARMAC)
        return fail(error, "%s is a trace, not a listing: give the program, or use glassmm trace",
                    r->files[0]);
    if (o->kind == ORIGIN_KERNEL && r->files && listing_is_text(r->files[0])) {
        if (r->files[1])
            return fail(error, "a listing is read alone, but '%s' follows it", r->files[1]);
        s->static_reason = g_strdup("a listing cannot be run");
        return (s->listing = listing_of_text(r->files[0], r->function, error)) != NULL;
    }
    if (is_static)
        s->static_reason = g_strdup("--static was given");
    if (o->kind == ORIGIN_PROGRAM) {
        if (!r->function)
            return fail(error, "%s is a linked program: name its kernel with --function", r->files[0]);
        return (s->listing = listing_of_elf(r->files[0], r->function, error)) != NULL;
    }
    if (is_static && r->builtin)
        return fail(error, "the library chooses its kernel as it runs: leave --static out");
    if (is_static)
        return (s->listing = read_kernel(s, r, error)) != NULL;
    g_autoptr(GError) failure = NULL;
    if (origin_prepare(o, &failure))
        return (s->listing = listing_of_program(o->subject->program, error)) != NULL;
    if (!o->subject && !r->builtin)
        return read_instead(s, o, failure, error);
    g_propagate_error(error, g_steal_pointer(&failure));
    return false;
}

/* A well-formed x86 instruction is illegal only where its extension is absent, unless its job is to trap. */
static char *absent_extension(const listing *l, const event_source *source)
{
    const int entry = l->isa == ISA_X86 && source->refused_at ? listing_find(l, source->refused_at) : NONE;
    const instruction *in = entry == NONE ? NULL : l->entries[entry].decoded;
    if (!in || g_str_has_prefix(in->mnemonic, "ud"))
        return NULL;
    return g_strdup_printf("this CPU refuses %s (line %d), so it lacks that extension or has it turned off",
                           in->mnemonic, l->entries[entry].line);
}

static bool observe(study *s, origin *o, GError **error)
{
    if (!o->has_max_steps)
        o->max_steps = s->listing->isa == ISA_A64 ? ARM_STEPS : X86_STEPS;
    g_autoptr(event_source) source = origin_open(o, o->subject ? &s->call : NULL, NULL, error);
    if (!source)
        return false;
    progress *step = progress_begin("watching it run");
    const bool is_done = explanation_observe(s->explanation, source, error);
    progress_end(step);
    s->static_reason = absent_extension(s->listing, source);
    if (!s->static_reason)
        origin_print_notes(source);
    return is_done;
}

static unsigned vector_bytes(const study *s, const origin *o)
{
    if (s->listing->isa != ISA_A64)
        return 0;
    if (o->subject)
        return trial_plain(o->subject, (shape){1, 1, 1}).vl / 8;
    return (o->request.vl || s->static_reason ? o->request.vl : 512) / 8;
}

/* If the kernel hands its work on by a pointer, as the library does, only a run shows which code counts.
 */
static bool plan_call(study *s, origin *o, GError **error)
{
    const request *r = &o->request;
    const shape size = r->shape_count ? r->shapes[0] : telling_shape(o->subject, s->explanation);
    s->call = trial_plain(o->subject, size);
    scalars_apply(&o->scalars, &s->call);
    if (explanation_multiplies(s->explanation) || !convention_allows(&o->subject->convention, size))
        return true;
    const uint64_t asked = !o->has_max_steps ? 0 : o->max_steps ? o->max_steps : UINT64_MAX;
    g_autoptr(GArray) steps = stepped_addresses(o->subject, size, asked);
    listing *fuller = listing_of_steps(o->subject->program, steps, error);
    if (!fuller)
        return false;
    explanation_free(s->explanation);
    listing_free(s->listing);
    s->listing = fuller;
    s->explanation = explanation_new(fuller, vector_bytes(s, o));
    return true;
}

bool study_open(study *s, origin *o, bool is_static, GError **error)
{
    o->request.unguarded = true;
    if (!find_listing(s, o, is_static, error))
        return false;
    print_notes(s->listing->notes);
    s->explanation = explanation_new(s->listing, vector_bytes(s, o));
    if (!o->subject)
        return true;
    progress *step = progress_begin("choosing a shape");
    const bool is_planned = plan_call(s, o, error);
    progress_end(step);
    return is_planned;
}

static bool needs_absent_avx512(const listing *l)
{
    enum { EVEX_PREFIX = 0x62 };
    for (size_t i = 0; l->isa == ISA_X86 && target_limit(ISA_X86) < TARGET_AVX512 && i < l->count; i++) {
        if (l->entries[i].decoded && l->entries[i].decoded->bytes[0] == EVEX_PREFIX)
            return true;
    }
    return false;
}

/* A program may choose its code by the CPU, so only a run shows that it cannot run here. */
static bool observe_if_possible(study *s, origin *o, GError **error)
{
    g_autoptr(GError) failure = NULL;
    const bool ran = observe(s, o, &failure);
    if (o->kind == ORIGIN_PROGRAM && (!ran || s->explanation->ending == STREAM_FAULTED) &&
        needs_absent_avx512(s->listing)) {
        g_free(s->static_reason);
        s->static_reason = g_strdup("this CPU lacks AVX-512");
    }
    if (!ran && !s->static_reason && !o->request.builtin)
        s->static_reason = lack_of_emulator(s->listing->isa);
    if (s->static_reason) {
        explanation_free(s->explanation);
        s->explanation = explanation_new(s->listing, o->request.vl / 8);
        return true;
    }
    return ran || refuse_run(failure, error);
}

bool study_finish(study *s, origin *o, GError **error)
{
    if (!s->static_reason && !observe_if_possible(s, o, error))
        return false;
    explanation_find_groups(s->explanation);
    return true;
}

const char *study_function(const study *s, const origin *o)
{
    return s->unrun ? s->unrun->function : o->request.function;
}

void study_clear(study *s)
{
    g_clear_pointer(&s->explanation, explanation_free);
    g_clear_pointer(&s->listing, listing_free);
    g_clear_pointer(&s->unrun, program_free);
    g_clear_pointer(&s->static_reason, g_free);
}
