/* The textbook product. B is read down its columns, so a compiler that vectorises k must gather. */
enum { SIZE = 1000 };

void product(const int a[restrict SIZE][SIZE], const int b[restrict SIZE][SIZE], int c[restrict SIZE][SIZE])
{
    for (int i = 0; i < SIZE; i++) {
        for (int j = 0; j < SIZE; j++) {
            int sum = 0;
            for (int k = 0; k < SIZE; k++)
                sum += a[i][k] * b[k][j];
            c[i][j] = sum;
        }
    }
}
