/* Reads the source and the files that it includes, and obeys their directives. */
#include "inspect/capture/rewrite/pass.h"

#include <stdlib.h>

enum { DEEPEST_INCLUDE = 200 };

typedef struct {
    token *rest;
    const char *path;
} open_file;

typedef struct {
    const token *opening;
    bool active, decided;
} branch;

static open_file *current_file(const pass *p)
{
    return &g_array_index(p->files, open_file, p->files->len - 1);
}

static branch *current_branch(const pass *p)
{
    return p->branches->len ? &g_array_index(p->branches, branch, p->branches->len - 1) : NULL;
}

static bool skipping(const pass *p) { return current_branch(p) && !current_branch(p)->active; }

void pass_open(pass *p, const char *text, const char *file)
{
    if (!p->files) {
        p->files = g_array_new(false, false, sizeof(open_file));
        p->branches = g_array_new(false, false, sizeof(branch));
    }
    open_file opened = {tokens_split(p->store, text, file), token_store_keep(p->store, file)};
    for (const token *t = opened.rest; t; t = t->next)
        p->may_print |= token_one_of(t, "printf include");
    g_array_append_val(p->files, opened);
}

static bool test(pass *p, const token *name)
{
    if (token_one_of(name, "if elif"))
        return condition_holds(p, name, name->next);
    if (!name->next) {
        pass_fail(p, name, "#%s has no name", name->text);
        return false;
    }
    token operand = *name->next, defined = {.kind = TOKEN_NAME, .text = "defined", .next = &operand};
    operand.next = NULL;
    return condition_holds(p, name, &defined) == token_one_of(name, "ifdef elifdef");
}

static void choose_branch(pass *p, const token *name)
{
    if (token_one_of(name, "if ifdef ifndef")) {
        branch opened = {.opening = name, .decided = skipping(p)};
        g_array_append_val(p->branches, opened);
    }
    branch *b = current_branch(p);
    if (!b) {
        pass_fail(p, name, "#%s has no #if", name->text);
    } else if (token_is(name, "endif")) {
        g_array_set_size(p->branches, p->branches->len - 1);
    } else {
        b->active = !b->decided && (token_is(name, "else") || test(p, name));
        b->decided |= b->active;
    }
}

static const char *identity(pass *p, const char *path)
{
    char *real = realpath(path, NULL);
    const char *kept = token_store_keep(p->store, real ? real : path);
    free(real);
    return kept;
}

static bool enter(pass *p, const char *text, const char *path)
{
    if (text && !g_hash_table_contains(p->once, identity(p, path)))
        pass_open(p, text, path);
    return text;
}

static bool enter_from(pass *p, const char *folder, const char *name)
{
    bool as_it_is = g_path_is_absolute(name) || strcmp(folder, ".") == 0;
    g_autofree char *path = as_it_is ? g_strdup(name) : g_build_filename(folder, name, NULL);
    g_autofree char *text = NULL;
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) && g_file_get_contents(path, &text, NULL, NULL) &&
           enter(p, text, path);
}

/* False if the file is not found. It may be one of the device's own. */
static bool include(pass *p, const token *directive, const token *operand)
{
    g_autofree char *spelt = tokens_spell(operand, NULL);
    if (strlen(spelt) < 3 || p->files->len > DEEPEST_INCLUDE) {
        pass_fail(p, directive, strlen(spelt) < 3 ? "#include has no file" : "#include is nested too deeply");
        return true;
    }
    g_autofree char *name = g_strndup(spelt + 1, strlen(spelt) - 2);
    g_autofree char *beside = g_path_get_dirname(current_file(p)->path);
    if (p->request->headers && enter(p, g_hash_table_lookup(p->request->headers, name), name))
        return true;
    /* Drivers compile a copy of the source itself, so for them nothing lies beside it. */
    if (spelt[0] == '"' && p->files->len > 1 && enter_from(p, beside, name))
        return true;
    for (unsigned i = 0; i < p->folders->len; i++)
        if (enter_from(p, p->folders->pdata[i], name))
            return true;
    if (enter_from(p, beside, name) || enter_from(p, ".", name))
        return true;
    remark_at(p->missed, directive,
              "%s was not found, so any printf in it is not captured; name its folder with -I", spelt);
    return false;
}

/* #line, or a line marker such as `# 7 "a.cl"`. */
static void renumber(pass *p, const token *directive, const token *operands)
{
    if (!operands || operands->kind != TOKEN_NUMBER) {
        pass_fail(p, directive, "#line has no number");
        return;
    }
    g_autoptr(GString) file = g_string_new(NULL);
    if (operands->next && operands->next->kind == TOKEN_STRING)
        token_unquote(operands->next, file);
    const char *name = file->len ? token_store_keep(p->store, file->str) : directive->file;
    unsigned shift = (unsigned)g_ascii_strtoull(operands->text, NULL, 10) - (directive->line + 1);
    for (token *t = current_file(p)->rest; t; t = t->next) {
        t->last_line = t->line += shift;
        t->file = name;
    }
}

static token *hand_on(pass *p, token *name, const token *operands)
{
    g_autofree char *rest = tokens_spell(operands, NULL);
    g_autofree char *line = g_strdup_printf("#%s %s", name->text, rest);
    name->kind = TOKEN_DIRECTIVE;
    name->text = token_store_keep(p->store, line);
    return name;
}

/* Returns the directive if the device is to see it. */
static token *obey(pass *p, token *name)
{
    const token *operands = name->next;
    if (token_one_of(name, "if ifdef ifndef elif elifdef elifndef else endif")) {
        choose_branch(p, name);
    } else if (skipping(p)) {
        return NULL;
    } else if (token_is(name, "define") && operands) {
        macro_define(p, operands);
    } else if (token_is(name, "undef") && operands) {
        g_hash_table_insert(p->macros, (char *)operands->text, NULL);
        return hand_on(p, name, operands);
    } else if (token_is(name, "include")) {
        operands = token_is(operands, "<") ? operands : macro_expand_list(p, operands, false);
        return include(p, name, operands) ? NULL : hand_on(p, name, operands);
    } else if (token_is(name, "line") || name->kind == TOKEN_NUMBER) {
        renumber(p, name, name->kind == TOKEN_NUMBER ? name : macro_expand_list(p, operands, false));
    } else if (token_is(name, "pragma") && token_is(operands, "once")) {
        g_hash_table_add(p->once, (char *)identity(p, current_file(p)->path));
    } else if (token_is(name, "include_next") || token_one_of(operands, "push_macro pop_macro")) {
        pass_fail(p, name, "#include_next, push_macro and pop_macro are not supported");
    } else if (token_is(name, "pragma") && operands && !token_one_of(operands, "OPENCL STDC")) {
        name->next->next = macro_expand_list(p, operands->next, false); /* as in `unroll TILE` */
        return hand_on(p, name, operands);
    } else {
        return hand_on(p, name, operands);
    }
    return NULL;
}

token *pass_read(pass *p)
{
    while (!p->error && p->files->len) {
        open_file *file = current_file(p);
        token *t = file->rest, *last = t;
        if (!t) {
            g_array_set_size(p->files, p->files->len - 1);
            continue;
        }
        bool is_directive = t->starts_line && token_is(t, "#");
        while (is_directive && last->next && !last->next->starts_line)
            last = last->next;
        file->rest = last->next;
        last->next = NULL;
        if (is_directive)
            t = t->next ? obey(p, t->next) : NULL;
        if (t && !skipping(p))
            return t;
    }
    if (current_branch(p))
        pass_fail(p, current_branch(p)->opening, "#%s has no #endif", current_branch(p)->opening->text);
    return NULL;
}
