// The product of examples/library/multiply.c, from C++.
#include <glassmm/glassmm.h>
#include <iostream>
#include <vector>

int main()
{
    const std::vector<double> a{1, 2, 3, 4, 5, 6}, b{7, 8, 9, 10, 11, 12};
    std::vector<double> c(4);
    const glass_status status = glass_gemm_f64(GLASS_ROW_MAJOR, GLASS_NO_TRANS, GLASS_NO_TRANS, 2, 2, 3, 1,
                                               a.data(), 3, b.data(), 2, 0, c.data(), 2);
    std::cout << c[0] << ' ' << c[1] << '\n' << c[2] << ' ' << c[3] << '\n';
    return status;
}
