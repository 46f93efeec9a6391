/* Makes a listing from text: a disassembler's output, or instructions that are not to be built. */
#include "inspect/explain/listing/dump.h"
#include "inspect/explain/listing/internals.h"
#include "inspect/explain/listing/statement.h"

#include <string.h>

/* Bytes that are not yet linked, or were assembled out of place, give a false destination. */
static const instruction *redirect(listing *l, const dump *d, const dump_row *row, const instruction *in)
{
    if (!in->destination && row->destination == NONE)
        return in;
    instruction *copy = g_memdup2(in, sizeof *in);
    g_ptr_array_add(l->internals->blocks, copy);
    if (row->destination != NONE)
        copy->destination = dump_at(d, row->destination)->address;
    return copy;
}

static const instruction *decode_row(listing *l, const dump *d, const dump_row *row)
{
    bool is_data = *row->text == '.' && !g_str_has_prefix(row->text, ".inst");
    const instruction *in = row->length && !is_data
                                ? decoder_read(l->internals->decoder, row->address, row->bytes, row->length)
                                : NULL;
    bool is_whole = in && (in->length == row->length || row->length == sizeof row->bytes);
    return is_whole ? redirect(l, d, row, in) : NULL;
}

/* A disassembler that is older than the instruction shows only its bytes. */
static bool is_unspelt(const char *text) { return strchr("<.(", *text) != NULL; }

static bool is_followed(const dump *d, int row)
{
    if (row + 1 == (int)d->rows->len)
        return false;
    const dump_row *this = dump_at(d, row), *next = dump_at(d, row + 1);
    return this->section == next->section && next->address - this->address <= sizeof this->bytes;
}

/* Padding after the last jump or return of a function is no part of it. */
static void drop_padding(dump *d)
{
    g_autofree int *places =
        g_new0(int, d->rows->len + 1); /* from 1; at first, whether a branch leads there */
    for (int i = 0; i < (int)d->rows->len; i++)
        places[dump_at(d, i)->destination + 1] = 1;
    int kept = 0;
    bool is_dead = false;
    for (int i = 0; i < (int)d->rows->len; i++) {
        const dump_row row = *dump_at(d, i);
        if (is_dead && !places[i + 1] && !row.label && statement_is_padding(row.text))
            continue;
        is_dead = g_str_has_prefix(row.text, "ret") || g_str_has_prefix(row.text, "jmp") ||
                  g_str_has_prefix(row.text, "b ");
        *dump_at(d, kept) = row;
        places[i + 1] = ++kept;
    }
    places[0] = 0;
    g_array_set_size(d->rows, (guint)kept);
    for (int i = 0; i < kept; i++)
        dump_at(d, i)->destination = places[dump_at(d, i)->destination + 1] - 1;
}

static size_t add_rows(listing *l, const dump *d)
{
    size_t decoded = 0;
    for (int i = 0; i < (int)d->rows->len; i++) {
        const dump_row *row = dump_at(d, i);
        const instruction *in = decode_row(l, d, row);
        listing_add(l, in, in && is_unspelt(row->text) ? in->text : row->text, row->source);
        l->entries[i].line = row->line;
        l->entries[i].label = listing_keep(l, row->label);
        l->entries[i].destination = in && in->flow != FLOW_NEXT ? row->destination : NONE;
        facts_of(l, i)->is_cut_off = !is_followed(d, i);
        decoded += in != NULL;
    }
    for (const listing_entry *e = l->entries; e < l->entries + l->count; e++) {
        if (e->destination == NONE || l->entries[e->destination].label)
            continue;
        const char *last = statement_last_operand(e->text);
        g_autofree char *label = g_strndup(last, strcspn(last, " "));
        l->entries[e->destination].label = listing_keep(l, label);
    }
    return decoded;
}

static void note_gaps(listing *l, const dump *d)
{
    unsigned undecoded = 0, astray = 0;
    int first = 0;
    for (const listing_entry *e = l->entries; e < l->entries + l->count; e++) {
        if (!e->decoded && !undecoded++)
            first = e->line;
        astray += e->decoded && e->decoded->flow == FLOW_BRANCH && e->destination == NONE;
    }
    if (undecoded)
        g_ptr_array_add(l->notes,
                        g_strdup_printf("%s:%d: this is no %s instruction that glassmm knows (%u such "
                                        "line%s)",
                                        l->name, first, l->isa == ISA_X86 ? "x86-64" : "AArch64", undecoded,
                                        undecoded == 1 ? "" : "s"));
    if (astray && !d->has_addresses)
        g_ptr_array_add(l->notes,
                        g_strdup_printf("%s has no label or address for %u of its branches, so loops "
                                        "may be missing",
                                        l->name, astray));
}

static bool prepare(dump *d, const char *path, const char *function, GError **error)
{
    dump_resolve(d);
    if (function && d->rows->len && !dump_choose(d, path, function, error))
        return false;
    drop_padding(d);
    if (d->rows->len > MOST_ENTRIES)
        return fail(error, "%s has more than %d instructions: %s", path, MOST_ENTRIES,
                    function ? "give a part of it" : "choose a function with --function");
    if (dump_assemble(d, error))
        return true;
    g_prefix_error(error, "%s has no bytes, and cannot be assembled: ", path);
    return false;
}

listing *listing_of_text(const char *path, const char *function, GError **error)
{
    g_autoptr(dump) d = dump_read(path, error);
    g_autoptr(listing) l = d && prepare(d, path, function, error) ? listing_new(path, d->isa, error) : NULL;
    if (!l)
        return NULL;
    if (!add_rows(l, d)) {
        (void)fail(error,
                   "%s holds no x86-64 or AArch64 instruction: give the output of objdump -d, assembly, or "
                   "a .c, .cpp, .s, .o or .so file",
                   path);
        return NULL;
    }
    l->is_users_text = true;
    note_gaps(l, d);
    listing_finish(l);
    return g_steal_pointer(&l);
}

bool listing_is_text(const char *path)
{
    if (g_regex_match_simple("\\.(c|h|inc|cpp|cc|cxx|c\\+\\+|C|hpp|hh|hxx|cl|cu|o|so(\\.[0-9]+)*)$", path,
                             G_REGEX_RAW, 0))
        return false;
    if (!g_regex_match_simple("\\.(s|S|sx)$", path, G_REGEX_RAW, 0))
        return true;
    /* `objdump -d mm.o > mm.s` is a common slip. */
    g_autoptr(dump) d = dump_read(path, NULL);
    return d && d->has_addresses && d->rows->len > 0;
}
