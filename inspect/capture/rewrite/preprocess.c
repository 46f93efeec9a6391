/* Preprocesses until the device has confirmed every condition that a pass relied on. The device answers by
 * building empty kernels, each under one #if; the names of those that exist are the answers. */
#include "inspect/capture/rewrite/pass.h"

void remark_at(GPtrArray *list, const token *where, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *text = g_strdup_vprintf(format, values);
    va_end(values);
    g_autofree char *remark = g_strdup_printf("%s:%u: %s", where->file, where->line, text);
    if (!g_ptr_array_find_with_equal_func(list, remark, g_str_equal, NULL))
        g_ptr_array_add(list, g_steal_pointer(&remark));
}

void pass_fail(pass *p, const token *where, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *text = g_strdup_vprintf(format, values);
    va_end(values);
    if (!p->error)
        g_set_error(&p->error, GLASSMM_ERROR, 0, "%s:%u: %s", where->file, where->line, text);
}

/* Drivers split at blanks outside double quotes; backslashes and apostrophes are ordinary. */
static GPtrArray *split_options(const char *options)
{
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    for (const char *at = options ? options : ""; *at;) {
        const char *start = at;
        for (bool quoted = false; *at && (quoted || !g_ascii_isspace(*at)); at++)
            quoted ^= *at == '"';
        if (at > start)
            g_ptr_array_add(words, g_strndup(start, (size_t)(at - start)));
        at += *at != 0;
    }
    return words;
}

/* The result is built with the same options. The preface undefines their macros, which are expanded already.
 */
static void read_macro_option(pass *p, bool defines, const char *operand, GString *preface)
{
    g_autofree char *text = strchr(operand, '=') ? g_strdup(operand) : g_strconcat(operand, "=1", NULL);
    *strchr(text, '=') = ' ';
    const token *name = tokens_split(p->store, text, "<options>");
    if (!name || name->kind != TOKEN_NAME)
        return;
    p->may_print |= strstr(text, "printf") != NULL;
    g_string_append_printf(preface, "#undef %s\n", name->text);
    if (defines)
        macro_define(p, name);
    else
        g_hash_table_insert(p->macros, (char *)name->text, NULL);
}

static void read_options(pass *p, GString *preface)
{
    g_autoptr(GPtrArray) words = split_options(p->request->options);
    for (unsigned i = 0; i < words->len; i++) {
        const char *word = words->pdata[i];
        if (word[0] != '-' || !word[1] || !strchr("DUI", word[1]))
            continue;
        const char *operand = word[2] || i + 1 == words->len ? word + 2 : words->pdata[++i];
        if (word[1] == 'I') {
            g_auto(GStrv) unquoted = g_strsplit(operand, "\"", -1);
            g_ptr_array_add(p->folders, g_strjoinv("", unquoted));
        } else {
            read_macro_option(p, word[1] == 'D', operand, preface);
        }
    }
}

static pass run_pass(const rewrite_request *request, preprocessed *unit, rewritten *result,
                     GHashTable *answers)
{
    preprocessed_clear(unit);
    *unit = (preprocessed){.store = token_store_new(), .preface = g_string_new(NULL)};
    unit->file = token_store_keep(&unit->store, request->name ? request->name : "<source>");
    g_ptr_array_set_size(result->missed, 0);
    g_autoptr(GHashTable) macros = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) once = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    pass p = {.request = request, .store = &unit->store, .macros = macros, .once = once, .folders = folders};
    p.answers = answers;
    p.assumed = g_array_new(false, false, sizeof(condition));
    p.missed = result->missed;
    read_options(&p, unit->preface);
    pass_open(&p, request->source, unit->file);
    unit->tokens = macro_expand_files(&p);
    for (const token *t = unit->tokens; t; t = t->next)
        p.may_print |= token_is(t, "printf");
    g_array_unref(p.files);
    g_array_unref(p.branches);
    return p;
}

static bool ask(const pass *p, const char *preface, const char *const *questions, unsigned count)
{
    g_autoptr(GString) source = g_string_new(preface);
    g_string_append(source, "__kernel void glassmm_probe(void) {}\n");
    for (unsigned i = 0; i < count; i++)
        g_string_append_printf(source, "#if %s\n__kernel void glassmm_holds_%u_(void) {}\n#endif\n",
                               questions[i], i);
    g_autofree char *kernels = p->request->probe(source->str, p->request->probe_data);
    for (unsigned i = 0; kernels && i < count; i++) {
        g_autofree char *name = g_strdup_printf("glassmm_holds_%u_", i);
        g_hash_table_insert(p->answers, g_strdup(questions[i]),
                            GINT_TO_POINTER(strstr(kernels, name) != NULL));
    }
    return kernels;
}

/* Whether the pass stands: no guess of it was wrong, or it has failed for good. */
static bool confirm(pass *p, const char *preface)
{
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    for (unsigned i = 0; i < p->assumed->len; i++) {
        const char *expression = g_array_index(p->assumed, condition, i).expression;
        if (!g_hash_table_contains(p->answers, expression))
            g_ptr_array_add(open, (char *)expression);
    }
    if (!open->len || !p->request->probe)
        return true;
    /* A later question may make no sense to the device, since only a guess led to it. */
    const char *const *questions = (const char *const *)open->pdata;
    if (ask(p, preface, questions, open->len) || (open->len > 1 && ask(p, preface, questions, 1)))
        return false;
    g_clear_error(&p->error);
    g_set_error(&p->error, GLASSMM_ERROR, 0, "the device cannot build `#if %s`", questions[0]);
    return true;
}

/* A program may be built for more devices than the one that was asked. */
static void insist_on(const GArray *assumed, GString *preface)
{
    for (unsigned i = 0; i < assumed->len; i++) {
        const condition *c = &g_array_index(assumed, condition, i);
        g_string_append_printf(
            preface, "#if %s(%s)\n#error glassmm rewrote this source for a device where %s is %s\n#endif\n",
            c->holds ? "!" : "", c->expression, c->expression, c->holds ? "true" : "false");
    }
}

bool preprocess(const rewrite_request *request, preprocessed *unit, rewritten *result, GError **error)
{
    g_autoptr(GHashTable) answers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (;;) {
        pass p = run_pass(request, unit, result, answers);
        g_autoptr(GArray) assumed = p.assumed;
        bool needed = p.may_print || request->show_count;
        if (needed && !confirm(&p, unit->preface->str)) {
            g_clear_error(&p.error);
            continue;
        }
        if (!needed) {
            unit->tokens = NULL;
            g_clear_error(&p.error);
        }
        insist_on(assumed, unit->preface);
        if (p.error)
            g_propagate_error(error, p.error);
        return !p.error;
    }
}

void preprocessed_clear(preprocessed *unit)
{
    if (!unit->preface)
        return;
    token_store_clear(&unit->store);
    g_string_free(unit->preface, true);
    *unit = (preprocessed){0};
}
