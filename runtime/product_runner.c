/* product-runner BACKEND FILE: multiplies the matrices of a product file, in place, with libglassmm. */
#include "runtime/product_file.h"

#include <errno.h>
#include <fcntl.h>
#include <glassmm/glassmm.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>

static int refuse(const char *subject, const char *cause)
{
    fprintf(stderr, "%s: %s\n", subject, cause);
    return EXIT_FAILURE;
}

static glass_status multiply(product_file *p)
{
    char *start = (char *)p;
    void *a = start + p->a_offset, *b = start + p->b_offset, *c = start + p->c_offset;
    glass_transpose trans_a = (glass_transpose)p->trans_a, trans_b = (glass_transpose)p->trans_b;
#define CALL(gemm) \
    gemm(GLASS_ROW_MAJOR, trans_a, trans_b, p->m, p->n, p->k, 1, a, p->lda, b, p->ldb, 0, c, p->ldc)
    if (strcmp(p->type, "f32") == 0)
        return CALL(glass_gemm_f32);
    return strcmp(p->type, "f64") == 0 ? CALL(glass_gemm_f64) : CALL(glass_gemm_i32);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return refuse("usage", "product-runner BACKEND FILE; glassmm mul runs it");
    const char *backend = argv[1], *path = argv[2];
    glass_status status = glass_set_backend(backend);
    if (status != GLASS_OK)
        return refuse(backend, glass_status_text(status));

    struct stat file;
    int descriptor = open(path, O_RDWR);
    if (descriptor < 0 || fstat(descriptor, &file) != 0)
        return refuse(path, strerror(errno));
    size_t bytes = (size_t)file.st_size;
    product_file *product = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (product == MAP_FAILED)
        return refuse(path, strerror(errno));
    if (bytes < sizeof *product || product->file_bytes != bytes)
        return refuse(path, "not a product file of this version of glassmm");

    status = multiply(product);
    if (status != GLASS_OK)
        return refuse("libglassmm refused the product", glass_status_text(status));
    int setting = prctl(PR_SME_GET_VL, 0, 0, 0, 0);
    product->streaming_bits = setting < 0 ? 0 : 8 * (uint64_t)(setting & PR_SME_VL_LEN_MASK);
    return EXIT_SUCCESS;
}
