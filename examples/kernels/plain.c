/* The triple loop, and correct. The names say nothing of the roles: glassmm finds those by running it.
 *
 *     glassmm check plain.c
 *     glassmm why plain.c --element 1,2
 */
void multiply(const float *left, const float *right, float *out, int height, int depth, int width)
{
    for (int i = 0; i < height; i++) {
        for (int j = 0; j < width; j++) {
            float sum = 0;
            for (int k = 0; k < depth; k++)
                sum += left[i * depth + k] * right[k * width + j];
            out[i * width + j] = sum;
        }
    }
}
