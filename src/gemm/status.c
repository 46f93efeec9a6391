/* The library's fixed texts. */
#include <glassmm/glassmm.h>

const char *glass_version(void) { return GMM_VERSION; }

const char *glass_status_text(glass_status status)
{
    switch (status) {
    case GLASS_OK: return "success";
    case GLASS_BAD_LAYOUT: return "the layout is neither GLASS_ROW_MAJOR nor GLASS_COL_MAJOR";
    case GLASS_BAD_TRANSPOSE: return "a transpose is neither GLASS_NO_TRANS nor GLASS_TRANS";
    case GLASS_BAD_LDA: return "lda is less than the length of a stored row or column of A";
    case GLASS_BAD_LDB: return "ldb is less than the length of a stored row or column of B";
    case GLASS_BAD_LDC: return "ldc is less than the length of a stored row or column of C";
    case GLASS_NULL_POINTER: return "a matrix that the product needs is a null pointer";
    case GLASS_TOO_LARGE: return "a matrix would not fit in the address space";
    case GLASS_UNKNOWN_BACKEND: return "this build has no back end of that name";
    case GLASS_UNAVAILABLE_BACKEND: return "this CPU cannot run that back end";
    case GLASS_NO_OPENCL: return "no OpenCL 1.2 library could be loaded";
    case GLASS_OPENCL_FAILED: return "the OpenCL driver reported an error";
    case GLASS_BUFFER_TOO_SMALL: return "a matrix reaches past the end of its buffer";
    case GLASS_BAD_BUFFER: return "a buffer is not one that this product and queue can use";
    case GLASS_UNSUPPORTED_TYPE: return "the device cannot compute in this element type";
    case GLASS_BAD_TUNING: return "GLASSMM_OPENCL_TUNING cannot be understood";
    case GLASS_NO_MEMORY: return "there is not enough memory";
    }
    return "unknown status";
}
