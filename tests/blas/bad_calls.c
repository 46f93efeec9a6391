/* Makes three faulty BLAS calls, and succeeds if each returns and leaves C alone. */
#include "blas/exports.h"

int main(void)
{
    const float a[4] = {1, 2, 3, 4}, one = 1;
    const int two = 2, short_stride = 1;
    float c[4] = {0};
    sgemm_("N", "N", &two, &two, &two, &one, a, &short_stride, a, &two, &one, c, &two);
    cblas_sgemm(GLASS_ROW_MAJOR, GLASS_NO_TRANS, GLASS_NO_TRANS, 2, 2, 2, 1, a, short_stride, a, 2, 1, c, 2);
    cblas_ssyrk(GLASS_COL_MAJOR, 7, GLASS_NO_TRANS, 2, 2, 1, a, 2, 1, c, 2);
    return c[0] != 0 || c[1] != 0 || c[2] != 0 || c[3] != 0;
}
