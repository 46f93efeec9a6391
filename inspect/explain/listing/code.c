/* Lists machine code: what can be reached from a function's start, then the user's functions that it calls.
 */
#include "inspect/decode/x86.h"
#include "inspect/explain/listing/image.h"
#include "inspect/explain/listing/internals.h"

#include <string.h>

typedef struct {
    listing *listing;
    const image *image;
    const image *object; /* what the user's own file defines; may be null */
    symbols *places;
    bool is_assembly;
    const GArray *also; /* starts of further functions to list; may be null */
    GArray *starts;     /* of the functions, in the order found */
    GHashTable *found;  /* from an address to its entry plus 1, or to 0 while it has none */
} reader;

/* What an instruction names: where a branch leads, or an x86 operand relative to rip. */
typedef struct {
    uint64_t shown, address; /* in the decoder's text, and in truth; they differ until it is linked */
    const char *import;      /* the symbol, if another file defines it */
} reference;

static uint64_t data_address(const instruction *in)
{
    const x86_instruction *x = in->operands;
    for (unsigned i = 0; in->isa == ISA_X86 && i < x->info.operand_count_visible; i++) {
        if (x->operands[i].type == ZYDIS_OPERAND_TYPE_MEMORY && x->operands[i].mem.base == ZYDIS_REGISTER_RIP)
            return in->pc + in->length + (uint64_t)x->operands[i].mem.disp.value;
    }
    return 0;
}

static reference reference_of(const reader *r, const instruction *in)
{
    uint64_t shown = in->destination ? in->destination : data_address(in);
    const relocation *patch = shown ? image_relocation(r->image, in->pc, in->length) : NULL;
    if (!patch)
        return (reference){shown, shown, NULL};
    if (!patch->address)
        return (reference){shown, 0, patch->name};
    uint64_t rest = in->isa == ISA_X86 ? in->pc + in->length - patch->at : 0;
    return (reference){shown, patch->address + (uint64_t)patch->addend + rest, NULL};
}

static int entry_at(const reader *r, uint64_t address)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(r->found, &address)) - 1;
}

static void set_entry(reader *r, uint64_t address, int entry)
{
    g_hash_table_insert(r->found, g_memdup2(&address, sizeof address), GINT_TO_POINTER(entry + 1));
}

/* The C library and the compiler's support routines are not the user's. */
static bool is_users(const reader *r, uint64_t address)
{
    const image_symbol *s = image_symbol_at(r->image, address);
    if (s && r->object && image_find(r->object, s->name))
        return true;
    if (s && g_str_has_prefix(s->name, "__"))
        return false;
    return symbols_place(r->places, address).file || (s && s->is_local && !r->object);
}

static bool leaves_function(const reader *r, const image_symbol *function, uint64_t start, uint64_t address)
{
    if (function && function->size)
        return address - function->address >= function->size;
    const image_symbol *s = image_symbol_at(r->image, address);
    return address < start || (s && s != function && s->is_function);
}

static int by_address(gconstpointer a, gconstpointer b)
{
    const instruction *x = *(const instruction *const *)a, *y = *(const instruction *const *)b;
    return (x->pc > y->pc) - (x->pc < y->pc);
}

/* Null at bytes that are no instruction. Zydis and LLVM know all that a CPU runs, so that path ends there. */
static const instruction *read_at(reader *r, uint64_t pc)
{
    size_t available;
    const uint8_t *code = image_code(r->image, pc, &available);
    return code ? decoder_read(r->listing->internals->decoder, pc, code, available) : NULL;
}

/* Following the branches keeps padding and tables out. After a jump through a register, anything may run. */
static GPtrArray *explore(reader *r, uint64_t start)
{
    const image_symbol *function = image_symbol_at(r->image, start);
    GPtrArray *body = g_ptr_array_new();
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    g_array_append_val(pending, start);
    bool takes_all = false;
    for (guint i = 0; i < pending->len && body->len <= MOST_ENTRIES; i++) {
        uint64_t pc = g_array_index(pending, uint64_t, i);
        const instruction *in = g_hash_table_contains(r->found, &pc) ? NULL : read_at(r, pc);
        if (!in)
            continue;
        set_entry(r, pc, NONE);
        g_ptr_array_add(body, (gpointer)in);
        if (in->flow == FLOW_JUMP && !in->destination && function && function->size && !takes_all) {
            takes_all = true;
            for (const instruction *any = read_at(r, start);
                 any && !leaves_function(r, function, start, any->pc);
                 any = read_at(r, any->pc + any->length))
                g_array_append_val(pending, any->pc);
        }
        uint64_t next = pc + in->length, to = in->destination ? reference_of(r, in).address : 0;
        if (in->flow != FLOW_JUMP && in->flow != FLOW_RETURN && !leaves_function(r, function, start, next))
            g_array_append_val(pending, next);
        if (to && in->flow != FLOW_CALL && !leaves_function(r, function, start, to))
            g_array_append_val(pending, to);
        else if (to && is_users(r, to))
            g_array_append_val(r->starts, to);
    }
    g_ptr_array_sort(body, by_address);
    return body;
}

/* The line table counts what .p2align inserts to the line before it. */
static bool is_inserted(const reader *r, const instruction *in, source_place place)
{
    const listing *l = r->listing;
    return r->is_assembly && g_str_equal(in->mnemonic, "nop") && l->count && place.line &&
           l->entries[l->count - 1].source.line == place.line;
}

static void add_function(reader *r, uint64_t start)
{
    listing *l = r->listing;
    g_autoptr(GPtrArray) body = explore(r, start);
    for (guint i = 0; i < body->len; i++) {
        const instruction *in = body->pdata[i], *next = i + 1 < body->len ? body->pdata[i + 1] : NULL;
        source_place place = symbols_place(r->places, in->pc);
        set_entry(r, in->pc, (int)l->count);
        if (i > 0 && next && is_inserted(r, in, place))
            continue;
        int entry = listing_add(l, in, in->text, place);
        facts_of(l, entry)->is_cut_off = !next || next->pc != in->pc + in->length;
        const image_symbol *s = image_symbol_at(r->image, in->pc);
        if (!s || s->address != in->pc)
            continue;
        bool is_mangled = g_str_has_prefix(s->name, "_Z") && !r->is_assembly;
        const char *title = is_mangled ? symbols_place(r->places, in->pc).function : NULL;
        l->entries[entry].label = listing_keep(l, title && !strchr(s->name, '.') ? title : s->name);
    }
}

static void replace_address(listing *l, listing_entry *e, uint64_t address, const char *name)
{
    g_autofree char *digits = g_strdup_printf("0x%" G_GINT64_MODIFIER "x", address);
    const char *at = name ? strstr(e->text, digits) : NULL;
    if (!at)
        return;
    g_autofree char *text =
        g_strdup_printf("%.*s%s%s", (int)(at - e->text), e->text, name, at + strlen(digits));
    e->text = listing_keep(l, text);
}

static void name_references(const reader *r)
{
    listing *l = r->listing;
    g_autofree bool *is_destination = g_new0(bool, l->count + 1);
    for (listing_entry *e = l->entries; e < l->entries + l->count; e++) {
        if (e->decoded->destination)
            e->destination = entry_at(r, reference_of(r, e->decoded).address);
        is_destination[e->destination + 1] = true;
    }
    unsigned labels = 0;
    for (size_t i = 0; i < l->count; i++) {
        g_autofree char *label =
            is_destination[i + 1] && !l->entries[i].label ? g_strdup_printf(".L%u", ++labels) : NULL;
        if (label)
            l->entries[i].label = listing_keep(l, label);
    }
    for (listing_entry *e = l->entries; e < l->entries + l->count; e++) {
        reference to = reference_of(r, e->decoded);
        g_autofree char *name = e->destination != NONE ? g_strdup(l->entries[e->destination].label)
                                : to.import            ? g_strdup(to.import)
                                : to.shown             ? image_name(r->image, to.address)
                                                       : NULL;
        g_autofree char *relative = name && !e->decoded->destination ? g_strconcat("rip+", name, NULL) : NULL;
        replace_address(l, e, to.shown, relative ? relative : name);
    }
}

/* OpenMP moves a parallel loop into a function that only its run-time library calls. */
static void add_outlined(reader *r, const char *name)
{
    for (guint i = 0; i < r->image->symbols->len; i++) {
        const image_symbol *s = &g_array_index(r->image->symbols, image_symbol, i);
        if (g_str_has_prefix(s->name, name) && s->name[strlen(name)] == '.' &&
            strstr(s->name + strlen(name), "omp_"))
            g_array_append_val(r->starts, s->address);
    }
}

static bool read_functions(reader *r, GError **error)
{
    for (guint i = 0; i < r->starts->len; i++) {
        uint64_t start = g_array_index(r->starts, uint64_t, i);
        const image_symbol *s = image_symbol_at(r->image, start);
        if (g_hash_table_contains(r->found, &start))
            continue;
        add_function(r, start);
        if (s)
            add_outlined(r, s->name);
        if (r->listing->count > MOST_ENTRIES)
            return fail(error, "%s: the kernel has more than %d instructions: choose a part with --function",
                        r->listing->name, MOST_ENTRIES);
    }
    if (!r->listing->count)
        return fail(error, "%s: the function does not start with an instruction", r->listing->name);
    name_references(r);
    return true;
}

static listing *read_code(reader r, const char *name, const char *path, const char *symbol, GError **error)
{
    const image_symbol *start = image_find(r.image, symbol);
    if (!start) {
        (void)fail(error, "%s has no function '%s'", name, symbol);
        return NULL;
    }
    g_autoptr(listing) l = r.listing = listing_new(name, r.image->isa, error);
    g_autoptr(symbols) places = r.places = symbols_new();
    g_autoptr(GArray) starts = r.starts = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    g_autoptr(GHashTable) found = r.found = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_array_append_val(starts, start->address);
    if (r.also)
        g_array_append_vals(starts, r.also->data, r.also->len);
    if (!l || !symbols_add(places, path, 0, error) || !read_functions(&r, error))
        return NULL;
    l->internals->is_movable = r.image->is_movable;
    if (r.is_assembly)
        listing_adopt_assembly(l, name);
    listing_finish(l);
    return g_steal_pointer(&l);
}

/* The functions that took a fair share of the steps, in the order that they ran. One that handles no data,
 * such as getenv, only prepares for the work. */
static GArray *busy_functions(const image *m, const GArray *steps)
{
    enum { LEAST_SHARE = 25 };
    GArray *starts = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL), workers = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < steps->len; i++) {
        const listing_step *step = &g_array_index(steps, listing_step, i);
        if (step->handles_data)
            g_hash_table_add(workers, (gpointer)image_symbol_at(m, step->pc));
    }
    for (guint i = 0; i < steps->len; i++) {
        const image_symbol *s = image_symbol_at(m, g_array_index(steps, listing_step, i).pc);
        if (!s || !s->is_function || g_str_has_prefix(s->name, "__") || !g_hash_table_contains(workers, s))
            continue;
        const guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, s));
        g_hash_table_insert(counts, (gpointer)s, GUINT_TO_POINTER(count + 1));
        if (count == steps->len / LEAST_SHARE)
            g_array_append_val(starts, s->address);
    }
    return starts;
}

listing *listing_of_program(const program *p, GError **error) { return listing_of_steps(p, NULL, error); }

listing *listing_of_steps(const program *p, const GArray *steps, GError **error)
{
    g_autoptr(image) object = image_open(p->object, error);
    if (!object)
        return NULL;
    bool is_linked = p->executable && !object->is_movable;
    g_autoptr(image) linked = is_linked ? image_open(p->executable, error) : NULL;
    if (is_linked && !linked)
        return NULL;
    /* The step ends with the file that holds the kernel, which need not be the first that the user named. */
    const char *source = p->compile_step ? p->compile_step[g_strv_length(p->compile_step) - 1] : "";
    g_autoptr(GArray) busy = is_linked && steps ? busy_functions(linked, steps) : NULL;
    reader r = {.image = is_linked ? linked : object,
                .also = busy,
                .object = object,
                .is_assembly = g_regex_match_simple("\\.(s|S|sx)$", source, G_REGEX_RAW, 0)};
    const char *name = r.is_assembly && !g_str_has_suffix(source, p->name) ? source : p->name;
    return read_code(r, name, is_linked ? p->executable : p->object, p->symbol, error);
}

listing *listing_of_elf(const char *path, const char *function, GError **error)
{
    g_autoptr(image) m = image_open(path, error);
    if (!m)
        return NULL;
    /* A C++ function is known to the user by its name in the source. */
    g_autofree char *mangled = g_strdup_printf("%zu%s", strlen(function), function);
    const char *symbol = function;
    for (guint i = 0; symbol == function && i < m->symbols->len; i++) {
        const image_symbol *s = &g_array_index(m->symbols, image_symbol, i);
        if (s->is_function && g_str_has_prefix(s->name, "_Z") && strstr(s->name, mangled) &&
            !strchr(s->name, '.'))
            symbol = s->name;
    }
    return read_code((reader){.image = m}, path, path, image_find(m, function) ? function : symbol, error);
}
