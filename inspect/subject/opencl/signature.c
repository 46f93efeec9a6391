/* The driver names a type as the source does: "float4*", "uint", "real_t*". */
#include "inspect/subject/opencl/signature.h"

#include "inspect/subject/compile/tokens.h"

#include <string.h>

enum { MOST_TYPEDEFS = 8 };

/* Of `typedef unsigned int index;` that is "int", which is all that a size or an element needs. */
static const char *resolve(const char *name, const GArray *tokens)
{
    const token *all = (const token *)tokens->data;
    for (unsigned depth = 0; depth < MOST_TYPEDEFS; depth++) {
        bool in_typedef = false;
        for (guint i = 1; i < tokens->len; i++) {
            in_typedef = (in_typedef || token_is(&all[i - 1], "typedef")) && !token_is(&all[i], ";");
            if (in_typedef && token_is(&all[i], name) && token_is(&all[i + 1], ";") &&
                token_is_word(&all[i - 1]))
                name = all[i - 1].text;
        }
    }
    return name;
}

static size_t integer_bytes(const char *type)
{
    static const char *const names[] = {"char", "short", "int", "long"};
    if (g_str_equal(type, "unsigned"))
        return sizeof(int32_t);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (g_str_equal(type + (*type == 'u'), names[i]))
            return (size_t)1 << i;
    }
    return 0;
}

static bool read_type(const char *spelt, const GArray *tokens, parameter *p)
{
    g_autofree char *words = g_strndup(spelt, strcspn(spelt, "*"));
    const char *last_space = strrchr(g_strstrip(words), ' ');
    g_autofree char *type = g_strdup(resolve(last_space ? last_space + 1 : words, tokens));
    char *digits = type + strcspn(type, "123456789");
    p->lanes = *digits ? (size_t)g_ascii_strtoull(digits, NULL, 10) : 1;
    *digits = '\0';

    bool is_f32 = g_str_equal(type, "float"), is_f64 = g_str_equal(type, "double");
    p->bytes = integer_bytes(type);
    if (!strchr(spelt, '*')) {
        p->kind = is_f32 ? PARAMETER_F32 : is_f64 ? PARAMETER_F64 : PARAMETER_INTEGER;
        return p->lanes == 1 && (is_f32 || is_f64 || p->bytes);
    }
    p->kind = PARAMETER_POINTER;
    p->element = is_f32 ? ELEMENT_F32 : is_f64 ? ELEMENT_F64 : ELEMENT_I32;
    p->has_element = !p->is_local && (is_f32 || is_f64 || p->bytes == sizeof(int32_t));
    return p->has_element || p->is_local || g_str_equal(type, "void");
}

function signature_of_kernel(json_t *kernel, const GArray *tokens)
{
    json_t *parameters = json_object_get(kernel, "parameters");
    function f = {.name = g_intern_string(json_string_value(json_object_get(kernel, "name"))),
                  .parameter_count = json_array_size(parameters)};
    if (f.parameter_count > MAX_PARAMETERS)
        f.obstacle = "it has too many parameters: wrap it in a kernel with fewer";
    for (size_t i = 0; i < MIN(f.parameter_count, MAX_PARAMETERS); i++) {
        json_t *described = json_array_get(parameters, i);
        const char *type = json_string_value(json_object_get(described, "type"));
        parameter *p = &f.parameters[i];
        p->name = (char *)g_intern_string(json_string_value(json_object_get(described, "name")));
        p->is_local = json_is_true(json_object_get(described, "local"));
        p->is_const = json_is_true(json_object_get(described, "const"));
        if (read_type(type, tokens, p) || f.obstacle)
            continue;
        g_autofree char *obstacle = g_strdup_printf(
            "%s has the type %s, and only numbers and buffers of float, double or int can be passed", p->name,
            type);
        f.obstacle = g_intern_string(obstacle);
    }
    return f;
}
