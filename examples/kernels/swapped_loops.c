/* triple_loop.c with the j and k loops swapped: B is read along its rows, so nothing is gathered. */
enum { SIZE = 1000 };

void product(const int a[restrict SIZE][SIZE], const int b[restrict SIZE][SIZE], int c[restrict SIZE][SIZE])
{
    for (int i = 0; i < SIZE; i++) {
        for (int j = 0; j < SIZE; j++)
            c[i][j] = 0;
        for (int k = 0; k < SIZE; k++) {
            for (int j = 0; j < SIZE; j++)
                c[i][j] += a[i][k] * b[k][j];
        }
    }
}
