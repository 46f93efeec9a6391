/* Wrong on purpose: the sum is unrolled by four, and nothing adds the terms that are left over.
 * Tests on 64x64 or 1024x1024 matrices never show it.
 *
 *     glassmm check lost_tail.c
 *     glassmm check lost_tail.c --multiple-of K=4      correct, for callers who promise that
 */
void multiply(int M, int N, int K, const float *A, const float *B, float *C)
{
    for (int i = 0; i < M; i++) {
        for (int j = 0; j < N; j++) {
            float sums[4] = {0};
            for (int k = 0; k + 4 <= K; k += 4) {
                for (int u = 0; u < 4; u++)
                    sums[u] += A[i * K + k + u] * B[(k + u) * N + j];
            }
            C[i * N + j] = (sums[0] + sums[1]) + (sums[2] + sums[3]);
        }
    }
}
