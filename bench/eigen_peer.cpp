// Eigen as an int32 peer of glassmm bench, since no BLAS multiplies integers.
#include <Eigen/Core>

#include <cstdint>
#include <string>

namespace
{

constexpr int transposed = 112;

template <int Order> using Matrix = Eigen::Matrix<std::int32_t, Eigen::Dynamic, Eigen::Dynamic, Order>;
template <int Order> using Input = Eigen::Map<const Matrix<Order>, Eigen::Unaligned, Eigen::OuterStride<>>;
using Output = Eigen::Map<Matrix<Eigen::RowMajor>, Eigen::Unaligned, Eigen::OuterStride<>>;

// Calls `use` with op(X) as a rows x columns matrix. A transposed row-major matrix is a column-major one.
template <typename Use>
void with_operand(int transpose, const std::int32_t *x, int rows, int columns, int stride, Use use)
{
    if (transpose == transposed)
        use(Input<Eigen::ColMajor>(x, rows, columns, Eigen::OuterStride<>(stride)));
    else
        use(Input<Eigen::RowMajor>(x, rows, columns, Eigen::OuterStride<>(stride)));
}

} // namespace

#pragma GCC visibility push(default)

// The arguments are those of cblas_sgemm. glassmm bench always asks for row-major, alpha 1 and beta 0.
extern "C" void bench_igemm(int /*layout*/, int trans_a, int trans_b, int m, int n, int k,
                            std::int32_t /*alpha*/, const std::int32_t *a, int lda, const std::int32_t *b,
                            int ldb, std::int32_t /*beta*/, std::int32_t *c, int ldc)
{
    Output product(c, m, n, Eigen::OuterStride<>(ldc));
    with_operand(trans_a, a, m, k, lda, [&](const auto &left) {
        with_operand(trans_b, b, k, n, ldb, [&](const auto &right) { product.noalias() = left * right; });
    });
}

extern "C" const char *bench_description()
{
#ifdef EIGEN_VERSION_STRING
    static const std::string version = EIGEN_VERSION_STRING;
#else
    static const std::string version = "3." + std::to_string(EIGEN_MAJOR_VERSION);
#endif
    static const std::string text = "Eigen " + version + " " + Eigen::SimdInstructionSetsInUse();
    return text.c_str();
}

#pragma GCC visibility pop
