/* The two entry points through which the loader takes a layer. */
#include "runtime/layer/layer.h"

#define EXPORTED __attribute__((visibility("default")))

cl_icd_dispatch driver;
const char *layer_spool;
spool_settings layer_settings;

EXPORTED cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                               size_t *param_value_size_ret)
{
    static const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    static const char name[] = "glassmm capture";
    bool is_name = param_name == CL_LAYER_NAME;
    size_t size = is_name ? sizeof name : sizeof version;
    if ((!is_name && param_name != CL_LAYER_API_VERSION) || (param_value && param_value_size < size))
        return CL_INVALID_VALUE;
    if (param_value)
        memcpy(param_value, is_name ? (const void *)name : &version, size);
    if (param_value_size_ret)
        *param_value_size_ret = size;
    return CL_SUCCESS;
}

EXPORTED cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                            cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
    static cl_icd_dispatch table;
    const char *folder = g_getenv(SPOOL_VARIABLE);
    /* The loader drops a layer that refuses. A second copy of this one would call itself. */
    if (!target_dispatch || !num_entries_ret || !layer_dispatch_ret || layer_spool || !folder ||
        !spool_join(folder, &layer_settings))
        return CL_INVALID_VALUE;
    layer_spool = g_strdup(folder);
    *num_entries_ret = MIN(num_entries, sizeof table / sizeof(void *));
    memcpy(&driver, target_dispatch, *num_entries_ret * sizeof(void *));
    table = driver;
    programs_intercept(&table);
    kernels_intercept(&table);
    launch_intercept(&table);
    pending_intercept(&table);
    if (layer_settings.device)
        steer_intercept(&table);
    *layer_dispatch_ret = &table;
    return CL_SUCCESS;
}
