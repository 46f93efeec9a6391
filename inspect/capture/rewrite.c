/* Turns printf calls into records, and passes the buffer from each kernel down to them:
 *
 *     void say(int x) { printf("%d\n", x); }   void say(int x, BUFFER) { GLASS_CAPTURE_PRINTF(1u, 0u, (x)); }
 *     __kernel void k(void) { say(1); }        __kernel void k(BUFFER) { say(1, glass_capture); }
 *
 * It works on preprocessed tokens, so it does not matter what came out of a macro or a header. */
#include "inspect/capture/rewrite.h"
#include "inspect/capture/rewrite/show.h"

#include "glassmm/capture.h"

/* The text of the device's header, which the compiler's -I finds. */
__asm__(".pushsection .rodata\n"
        ".local rewrite_device_header\n"
        "rewrite_device_header:\n"
        ".incbin \"glassmm/capture.cl.h\"\n"
        ".byte 0\n"
        ".popsection");
extern const char rewrite_device_header[] __attribute__((visibility("hidden")));

typedef struct {
    const rewrite_request *request;
    draft *draft;
    rewritten *result;
    GHashTable
        *printing; /* names of the functions that take the buffer; overloads share a name, and so a fate */
} rewriter;

static const function *function_at(const draft *d, unsigned i)
{
    return &g_array_index(d->functions, function, i);
}

static char *name_of(const draft *d, const function *f) { return (char *)draft_at(d, f->name)->text; }

static int body_end(const draft *d, const function *f)
{
    return f->body == NOWHERE ? NOWHERE : d->slots[f->body].partner;
}

static bool is_call_in(const draft *d, int i, GHashTable *names)
{
    return draft_has(d, i + 1, "(") && g_hash_table_contains(names, draft_at(d, i)->text);
}

/* Whether the name at i, inside a body, is being declared. */
static bool is_prototype(const draft *d, int i)
{
    int type = i - 1;
    while (draft_has(d, type, "*"))
        type--;
    if (draft_at(d, type)->kind != TOKEN_NAME ||
        draft_has(d, type, "return else do sizeof vec_step __extension__"))
        return false;
    return type == i - 1 ||
           draft_has(d, type, "void char uchar short ushort int uint long ulong half float double");
}

static void add_callers(const draft *d, GHashTable *set)
{
    for (unsigned before = 0; before != g_hash_table_size(set);) {
        before = g_hash_table_size(set);
        for (unsigned n = 0; n < d->functions->len; n++) {
            const function *f = function_at(d, n);
            for (int i = f->body; i < body_end(d, f); i++)
                if (is_call_in(d, i, set))
                    g_hash_table_add(set, name_of(d, f));
        }
    }
}

static void add_site(rewriter *r, const function *f, rewrite_site site)
{
    site.function = g_strdup(name_of(r->draft, f));
    g_array_append_val(r->result->sites, site);
    g_hash_table_add(r->printing, name_of(r->draft, f));
}

/* Appends the indices of the brackets and commas around the arguments. */
static void find_separators(const draft *d, int open, GArray *separators)
{
    g_array_append_val(separators, open);
    for (int i = open + 1; i <= d->slots[open].partner; i = draft_after(d, i))
        if (draft_has(d, i, ", )"))
            g_array_append_val(separators, i);
}

/* If the tokens from `first` up to `end` are string literals, takes them out and returns their bytes. */
static char *take_literal(draft *d, int first, int end)
{
    for (int i = first; i < end; i++)
        if (draft_at(d, i)->kind != TOKEN_STRING)
            return NULL;
    GString *bytes = g_string_new(NULL);
    for (int i = first; i < end; i++) {
        token_unquote(draft_at(d, i), bytes);
        d->slots[i].instead = "";
    }
    return g_string_free(bytes, false);
}

/* Each argument gets parentheses, since a macro would split it at a comma in braces. */
static void capture_printf(rewriter *r, const function *f, int name, const int *separators, unsigned count)
{
    draft *d = r->draft;
    const token *t = draft_at(d, name);
    char *format = take_literal(d, separators[0] + 1, separators[1]);
    rewrite_site site = {.line = t->line, .show = -1, .arguments = g_new0(char *, count)};
    site.file = t->file == d->unit->file ? NULL : g_strdup(t->file);
    site.format = format ? format : g_strdup("");
    d->slots[name].instead = "";
    draft_add(d, &d->slots[separators[0]].instead, "GLASS_CAPTURE_PRINTF(%uu, (", t->line);
    if (format)
        draft_add(d, &d->slots[separators[0]].instead, "%uu", r->result->sites->len);
    for (unsigned i = 1; i < count; i++) {
        site.arguments[i - 1] = tokens_spell(draft_at(d, separators[i] + 1), draft_at(d, separators[i + 1]));
        d->slots[separators[i]].instead = "),(";
    }
    d->slots[separators[count]].instead = "))";
    add_site(r, f, site);
}

static void visit_printf(rewriter *r, const function *f, int name)
{
    const draft *d = r->draft;
    g_autoptr(GArray) separators = g_array_new(false, false, sizeof(int));
    if (draft_has(d, name + 1, "("))
        find_separators(d, name + 1, separators);
    const char *obstacle = NULL;
    if (!separators->len || draft_has(d, name + 2, ")"))
        obstacle = "it is not a call with a format";
    else if (separators->len - 2 > GLASS_CAPTURE_MAX_VALUES)
        obstacle = "it has more than 32 values; split it in two";
    if (obstacle)
        remark_at(r->result->missed, draft_at(d, name), "this printf is not captured: %s", obstacle);
    else
        capture_printf(r, f, name, (void *)separators->data, separators->len - 1);
}

static void visit_printfs(rewriter *r)
{
    const draft *d = r->draft;
    for (unsigned n = 0; n < d->functions->len; n++) {
        const function *f = function_at(d, n);
        for (int i = f->body; i < body_end(d, f); i++)
            if (draft_has(d, i, "printf") && !draft_has(d, i - 1, ". ->") && !is_prototype(d, i))
                visit_printf(r, f, i);
    }
}

/* Returns why there is no dump, if there is none. A macro may define several functions on one line. */
static char *insert_show(rewriter *r, int index)
{
    draft *d = r->draft;
    const rewrite_show *show = &r->request->shows[index];
    unsigned sites = r->result->sites->len;
    g_autoptr(GError) problem = NULL;
    for (unsigned n = 0; n < d->functions->len; n++) {
        const function *f = function_at(d, n);
        if (!show_is_in(d, f, show->line))
            continue;
        rewrite_site site = {.line = show->line, .show = index};
        g_clear_error(&problem);
        if (!show_insert(d, f, show, r->result->sites->len, &site.per_group, r->result->notes, &problem))
            continue;
        site.format = g_strdup("");
        site.arguments = g_new0(char *, 2);
        site.arguments[0] = g_strdup(show->name);
        add_site(r, f, site);
    }
    if (r->result->sites->len > sites)
        return NULL;
    return problem ? g_strdup(problem->message)
                   : g_strdup_printf("line %u of %s is not in a function's body", show->line, d->unit->file);
}

static void append_to_list(draft *d, int open, const char *text)
{
    int close = d->slots[open].partner;
    bool is_void = close == open + 2 && draft_has(d, open + 1, "void");
    if (is_void)
        d->slots[open + 1].instead = "";
    draft_add(d, &d->slots[close].before, "%s%s", is_void || close == open + 1 ? "" : ", ", text);
}

static void pass_buffer(rewriter *r)
{
    draft *d = r->draft;
    GPtrArray *kernels = r->result->kernels;
    add_callers(d, r->printing);
    for (unsigned n = 0; n < d->functions->len; n++) {
        const function *f = function_at(d, n);
        if (!g_hash_table_contains(r->printing, name_of(d, f)))
            continue;
        append_to_list(d, f->parameters, "GLASS_CAPTURE_PARAMETER");
        if (f->is_kernel && !g_ptr_array_find_with_equal_func(kernels, name_of(d, f), g_str_equal, NULL))
            g_ptr_array_add(kernels, g_strdup(name_of(d, f)));
        for (int i = f->body; i < body_end(d, f); i++)
            if (is_call_in(d, i, r->printing))
                append_to_list(d, i + 1, is_prototype(d, i) ? "GLASS_CAPTURE_PARAMETER" : "glass_capture");
    }
}

/* A printf that no function owns means that the source was misread, or is in a dialect such as C++. */
static void report_strays(const rewriter *r)
{
    const draft *d = r->draft;
    for (int i = 0, n = 0; i < d->length; i++) {
        const function *f = (unsigned)n < d->functions->len ? function_at(d, (unsigned)n) : NULL;
        if (f && i == f->name) {
            i = MAX(i, body_end(d, f));
            n++;
        } else if (draft_has(d, i, "printf") && draft_has(d, i + 1, "(")) {
            remark_at(r->result->missed, draft_at(d, i),
                      "this printf is not captured: it is in no OpenCL C function");
        }
    }
}

static void edit(const rewrite_request *request, draft *d, rewritten *result)
{
    g_autoptr(GHashTable) printing = g_hash_table_new(NULL, NULL);
    rewriter r = {request, d, result, printing};
    visit_printfs(&r);
    report_strays(&r);
    for (size_t i = 0; i < request->show_count; i++)
        g_ptr_array_add(result->unshown, insert_show(&r, (int)i));
    if (!result->sites->len)
        return;
    pass_buffer(&r);
    GString *source = g_string_new(d->unit->preface->str);
    g_string_append(source, "#define GLASS_CAPTURE_KEEP_PRINTF\n#line 1 \"glassmm/capture.cl.h\"\n");
    g_string_append(source, rewrite_device_header);
    draft_write(d, source);
    result->source = g_string_free(source, false);
}

static void clear_site(void *pointer)
{
    rewrite_site *site = pointer;
    g_free(site->file);
    g_free(site->function);
    g_free(site->format);
    g_strfreev(site->arguments);
}

rewritten *rewrite_source(const rewrite_request *request, GError **error)
{
    g_autoptr(rewritten) result = g_new0(rewritten, 1);
    result->sites = g_array_new(false, false, sizeof(rewrite_site));
    g_array_set_clear_func(result->sites, clear_site);
    result->kernels = g_ptr_array_new_with_free_func(g_free);
    result->missed = g_ptr_array_new_with_free_func(g_free);
    result->notes = g_ptr_array_new_with_free_func(g_free);
    result->unshown = g_ptr_array_new_with_free_func(g_free);
    preprocessed unit = {0};
    g_auto(draft) d = {0};
    bool read = preprocess(request, &unit, result, error) && draft_open(&d, &unit, error);
    if (read)
        edit(request, &d, result);
    preprocessed_clear(&unit);
    return read ? g_steal_pointer(&result) : NULL;
}

void rewritten_free(rewritten *result)
{
    if (!result)
        return;
    g_free(result->source);
    g_array_unref(result->sites);
    g_ptr_array_unref(result->kernels);
    g_ptr_array_unref(result->missed);
    g_ptr_array_unref(result->notes);
    g_ptr_array_unref(result->unshown);
    g_free(result);
}
