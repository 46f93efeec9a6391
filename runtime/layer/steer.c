/* Shows the host one platform with one device, whatever kind of device it asks for. */
#include "runtime/layer/layer.h"

typedef void CL_CALLBACK context_callback(const char *message, const void *detail, size_t size, void *data);

/* For inspect/opencl/device.c, whose calls must go down to the drivers and not round through the layer again.
 */
cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms)
{
    return driver.clGetPlatformIDs(num_entries, platforms, num_platforms);
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name, size_t param_value_size,
                         void *param_value, size_t *param_value_size_ret)
{
    return driver.clGetPlatformInfo(platform, param_name, param_value_size, param_value,
                                    param_value_size_ret);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type device_type, cl_uint num_entries,
                      cl_device_id *devices, cl_uint *num_devices)
{
    return driver.clGetDeviceIDs(platform, device_type, num_entries, devices, num_devices);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret)
{
    return driver.clGetDeviceInfo(device, param_name, param_value_size, param_value, param_value_size_ret);
}

static void *choose(void *unused G_GNUC_UNUSED)
{
    static GArray *devices;
    g_autoptr(GError) error = NULL;
    devices = opencl_devices(&error);
    const opencl_device *device = devices ? opencl_choose(devices, layer_settings.device, &error) : NULL;
    if (!device)
        spool_write_problem(layer_spool, error->message);
    return (void *)device;
}

/* Null if no device has the name. Not as the layer loads: the loader cannot be called then. */
static const opencl_device *chosen(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, choose, NULL);
}

static cl_int get_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    if (platforms ? room == 0 : !count)
        return CL_INVALID_VALUE;
    const opencl_device *device = chosen();
    if (count)
        *count = device != NULL;
    if (platforms && device)
        *platforms = device->platform;
    return device ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR;
}

static cl_int get_platform_info(cl_platform_id platform, cl_platform_info name, size_t room, void *value,
                                size_t *size)
{
    const opencl_device *device = chosen();
    return driver.clGetPlatformInfo(!platform && device ? device->platform : platform, name, room, value,
                                    size);
}

static cl_int get_devices(cl_platform_id platform, cl_device_type kind G_GNUC_UNUSED, cl_uint room,
                          cl_device_id *devices, cl_uint *count)
{
    if (devices ? room == 0 : !count)
        return CL_INVALID_VALUE;
    const opencl_device *device = chosen();
    bool found = device && (!platform || platform == device->platform);
    if (count)
        *count = found;
    if (devices && found)
        *devices = device->id;
    return found ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices, context_callback *notify, void *data,
                                 cl_int *status)
{
    /* The loader refuses a platform that is not registered, as Oclgrind's often is not. Every object starts
     * with its driver's table. */
    const opencl_device *device = chosen();
    bool direct = device && device->is_simulator && count > 0 && devices && devices[0] == device->id;
    const cl_icd_dispatch *target = direct ? *(const cl_icd_dispatch *const *)device->platform : &driver;
    return target->clCreateContext(properties, count, devices, notify, data, status);
}

static cl_context create_context_from_type(const cl_context_properties *properties,
                                           cl_device_type kind G_GNUC_UNUSED, context_callback *notify,
                                           void *data, cl_int *status)
{
    const opencl_device *device = chosen();
    if (device)
        return create_context(properties, 1, &device->id, notify, data, status);
    if (status)
        *status = CL_DEVICE_NOT_FOUND;
    return NULL;
}

void steer_intercept(cl_icd_dispatch *table)
{
    table->clGetPlatformIDs = get_platforms;
    table->clGetPlatformInfo = get_platform_info;
    table->clGetDeviceIDs = get_devices;
    table->clCreateContext = create_context;
    table->clCreateContextFromType = create_context_from_type;
}
