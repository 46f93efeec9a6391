/* Matches debug entries to symbols, and reduces their types to what a call needs. */
#include "inspect/subject/compile/signature.h"

#include <dwarf.h>

enum { MOST_TYPE_LAYERS = 64 };

#define WRAP_IT "add a function that takes plain pointers and sizes, and calls it"

/* Moves `type` to the type that it has, past typedefs and qualifiers. False for void. */
static bool step_in(Dwarf_Die *type, bool *is_const)
{
    for (int layer = 0; layer < MOST_TYPE_LAYERS && die_follow(type, DW_AT_type, type); layer++) {
        int tag = dwarf_tag(type);
        *is_const |= tag == DW_TAG_const_type;
        if (tag != DW_TAG_const_type && tag != DW_TAG_typedef && tag != DW_TAG_volatile_type &&
            tag != DW_TAG_restrict_type && tag != DW_TAG_atomic_type)
            return true;
    }
    return false;
}

static bool is_integer(Dwarf_Die *type)
{
    Dwarf_Word encoding = die_number(type, DW_AT_encoding);
    return dwarf_tag(type) == DW_TAG_enumeration_type ||
           (dwarf_tag(type) == DW_TAG_base_type && encoding != DW_ATE_float &&
            encoding != DW_ATE_complex_float);
}

static bool is_real(Dwarf_Die *type, int bytes)
{
    return dwarf_tag(type) == DW_TAG_base_type && die_number(type, DW_AT_encoding) == DW_ATE_float &&
           dwarf_bytesize(type) == bytes;
}

static bool is_array(Dwarf_Die *type)
{
    return dwarf_tag(type) == DW_TAG_array_type && !dwarf_hasattr(type, DW_AT_GNU_vector);
}

/* Of the last dimension; 0 if it is variable. */
static size_t array_length(Dwarf_Die *array)
{
    size_t length = 0;
    Dwarf_Die range;
    for (int end = dwarf_child(array, &range); !end; end = dwarf_siblingof(&range, &range)) {
        Dwarf_Attribute bound;
        Dwarf_Word last;
        bool has_last = !dwarf_formudata(dwarf_attr(&range, DW_AT_upper_bound, &bound), &last);
        length = has_last ? last + 1 : die_number(&range, DW_AT_count);
    }
    return length;
}

static const char *describe(Dwarf_Die *type)
{
    const char *name = dwarf_diename(type);
    if (dwarf_tag(type) == DW_TAG_array_type)
        return "a SIMD vector";
    if (dwarf_tag(type) == DW_TAG_subroutine_type)
        return "a function";
    if (name && g_str_has_prefix(name, "vector<"))
        return "a std::vector";
    if (dwarf_tag(type) == DW_TAG_base_type && name)
        return name;
    return dwarf_tag(type) == DW_TAG_pointer_type ? "a pointer to a pointer" : "a struct or class";
}

/* Each of these two returns null, or what is wrong with the parameter. */
static char *read_pointer(Dwarf_Die type, parameter *p)
{
    p->kind = PARAMETER_POINTER;
    bool is_reference = dwarf_tag(&type) != DW_TAG_pointer_type;
    if (!step_in(&type, &p->is_const))
        return NULL;
    if (is_reference && !is_array(&type))
        return g_strdup_printf("is a reference to %s; " WRAP_IT, describe(&type));
    if (dwarf_tag(&type) == DW_TAG_pointer_type) {
        p->is_row_table = true;
        p->is_const = false;
        if (!step_in(&type, &p->is_const))
            return NULL;
    }
    while (is_array(&type)) {
        p->row_length = array_length(&type);
        if (!step_in(&type, &p->is_const))
            return NULL;
    }
    int bytes = dwarf_bytesize(&type);
    p->element = is_real(&type, 4) ? ELEMENT_F32 : is_real(&type, 8) ? ELEMENT_F64 : ELEMENT_I32;
    p->has_element = p->element != ELEMENT_I32 || (is_integer(&type) && bytes == 4);
    /* Bytes may be scratch or a BLAS flag, but a constant int8_t or uint8_t is a quantised matrix. */
    bool is_quantised = p->is_const && g_strcmp0(dwarf_diename(&type), "char") != 0;
    if (p->has_element || (is_integer(&type) && bytes == 1 && !is_quantised))
        return NULL;
    return g_strdup_printf("points to %s; %s", describe(&type),
                           dwarf_tag(&type) == DW_TAG_base_type
                               ? "the elements must be float, double or 32-bit integers"
                               : WRAP_IT);
}

static char *read_parameter(Dwarf_Die type, parameter *p)
{
    bool is_const = false;
    if (!step_in(&type, &is_const))
        return g_strdup("has no type; " WRAP_IT);
    int tag = dwarf_tag(&type);
    if (tag == DW_TAG_pointer_type || tag == DW_TAG_reference_type || tag == DW_TAG_rvalue_reference_type)
        return read_pointer(type, p);
    if (is_real(&type, 4) || is_real(&type, 8)) {
        p->kind = is_real(&type, 4) ? PARAMETER_F32 : PARAMETER_F64;
        return NULL;
    }
    p->kind = PARAMETER_INTEGER;
    p->bytes = (size_t)dwarf_bytesize(&type);
    return is_integer(&type) && p->bytes <= 8 ? NULL : g_strdup_printf("is %s; " WRAP_IT, describe(&type));
}

static void add_parameter(function *f, Dwarf_Die *die)
{
    parameter p = {.name = (char *)g_intern_string(dwarf_diename(die))};
    g_autofree char *trouble = read_parameter(*die, &p), *obstacle = NULL;
    if (f->parameter_count < MAX_PARAMETERS)
        f->parameters[f->parameter_count] = p;
    if (++f->parameter_count > MAX_PARAMETERS)
        obstacle = g_strdup_printf("it has more than %d parameters; " WRAP_IT, MAX_PARAMETERS);
    else if (dwarf_hasattr_integrate(die, DW_AT_artificial))
        obstacle = g_strdup("it is a member function; " WRAP_IT);
    else if (trouble)
        obstacle = p.name ? g_strdup_printf("its parameter %s %s", p.name, trouble)
                          : g_strdup_printf("its parameter %zu %s", f->parameter_count, trouble);
    if (!f->obstacle)
        f->obstacle = g_intern_string(obstacle);
}

static void read_signature(function *f, Dwarf_Die die)
{
    /* The copy of a function that is also inlined may list its parameters in another order. */
    Dwarf_Die origin, child;
    if (dwarf_hasattr(&die, DW_AT_abstract_origin) && die_follow(&die, DW_AT_abstract_origin, &origin))
        die = origin;
    f->has_signature = true;
    if (dwarf_diename(&die))
        f->title = g_intern_string(dwarf_diename(&die));
    for (int end = dwarf_child(&die, &child); !end; end = dwarf_siblingof(&child, &child)) {
        if (dwarf_tag(&child) == DW_TAG_formal_parameter)
            add_parameter(f, &child);
    }
}

typedef struct {
    object *object;
    Dwarf_Addr bias;
    GHashTable *by_address, *by_name; /* of the entries that define functions */
} catalogue;

static const char *entry_name(Dwarf_Die *die)
{
    const char *mangled = die_text(die, DW_AT_linkage_name);
    return g_intern_string(mangled ? mangled : dwarf_diename(die));
}

static void list_definition(catalogue *c, Dwarf_Die *die)
{
    Dwarf_Addr base, start, end;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;)
        g_hash_table_insert(c->by_address, GSIZE_TO_POINTER(start + c->bias), g_memdup2(die, sizeof *die));
    if (entry_name(die) && !dwarf_hasattr(die, DW_AT_declaration))
        g_hash_table_insert(c->by_name, (gpointer)entry_name(die), g_memdup2(die, sizeof *die));
}

static void list_entries(catalogue *c, Dwarf_Die *parent, const char *caller)
{
    Dwarf_Die child, callee;
    for (int end = dwarf_child(parent, &child); !end; end = dwarf_siblingof(&child, &child)) {
        bool is_function = dwarf_tag(&child) == DW_TAG_subprogram;
        bool is_inlined = dwarf_tag(&child) == DW_TAG_inlined_subroutine;
        if (is_function)
            list_definition(c, &child);
        else if (caller &&
                 die_follow(&child, is_inlined ? DW_AT_abstract_origin : DW_AT_call_origin, &callee))
            g_array_append_vals(c->object->mentions, &(mention){caller, entry_name(&callee)}, 1);
        list_entries(c, &child, is_function && !caller ? entry_name(&child) : caller);
    }
}

/* Assembly and -g1 name functions, but leave their parameters out. */
static bool has_types(Dwarf_Die *unit)
{
    Dwarf_Die child;
    for (int end = dwarf_child(unit, &child); !end; end = dwarf_siblingof(&child, &child)) {
        if (dwarf_tag(&child) == DW_TAG_base_type)
            return true;
    }
    return false;
}

void signatures_read(object *o, debug_file *file)
{
    g_autoptr(GHashTable) by_address = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    catalogue c = {o, 0, by_address, by_name};
    for (Dwarf_Die *unit = NULL; (unit = dwfl_module_nextcu(file->module, unit, &c.bias));) {
        if (has_types(unit))
            list_entries(&c, unit, NULL);
    }
    /* The address comes first, since gcc records no mangled name for a static function. */
    for (guint i = 0; i < o->functions->len; i++) {
        function *f = &g_array_index(o->functions, function, i);
        GElf_Shdr section;
        if (!gelf_getshdr(elf_getscn(file->elf, f->section), &section))
            continue;
        uint64_t address = f->offset + file->bias + (o->is_shared ? 0 : section.sh_addr);
        Dwarf_Die *die = g_hash_table_lookup(by_address, GSIZE_TO_POINTER(address));
        if (!die)
            die = g_hash_table_lookup(by_name, f->symbol);
        if (die)
            read_signature(f, *die);
    }
}
