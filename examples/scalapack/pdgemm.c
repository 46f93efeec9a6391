/* Multiplies two matrices that are spread over MPI ranks with ScaLAPACK's pdgemm, and checks the product.
 * Nothing here names glassmm: pdgemm leaves each rank's blocks to dgemm_, which ./run preloads. */
#include <stdio.h>
#include <stdlib.h>

/* ScaLAPACK installs no header. */
void Cblacs_pinfo(int *rank, int *ranks);
void Cblacs_get(int context, int what, int *value);
void Cblacs_gridinit(int *context, const char *order, int rows, int columns);
void Cblacs_gridinfo(int context, int *rows, int *columns, int *row, int *column);
void Cblacs_gridexit(int context);
void Cblacs_abort(int context, int status);
void Cblacs_exit(int keep_mpi);
void Cigsum2d(int context, const char *scope, const char *topology, int m, int n, int *values, int ld,
              int to_row, int to_column);
int numroc_(const int *size, const int *block, const int *place, const int *first, const int *places);
void descinit_(int *descriptor, const int *m, const int *n, const int *row_block, const int *column_block,
               const int *first_row, const int *first_column, const int *context, const int *ld, int *info);
void pdgemm_(const char *trans_a, const char *trans_b, const int *m, const int *n, const int *k,
             const double *alpha, const double *a, const int *ia, const int *ja, const int *descriptor_a,
             const double *b, const int *ib, const int *jb, const int *descriptor_b, const double *beta,
             double *c, const int *ic, const int *jc, const int *descriptor_c);

static const int M = 500, N = 400, K = 300, BLOCK = 64, ZERO = 0, ONE = 1;

/* The ranks as a rectangle, and this one's place in it. */
typedef struct grid {
    int context, rows, columns, row, column;
} grid;

/* This rank's blocks of a matrix, column-major. */
typedef struct share {
    int descriptor[9], rows, columns;
    double *values;
} share;

/* Small whole numbers, so that every sum is exact in any order. */
static double a_at(int i, int k) { return (i * 7 + k * 3 + i * k) % 17 - 8; }

static double b_at(int k, int j) { return (k * 5 + j * 11 + k * j) % 19 - 9; }

/* Blocks are dealt out in turn, along the grid's rows and along its columns. */
static int global_index(int local, int place, int places)
{
    return (local / BLOCK * places + place) * BLOCK + local % BLOCK;
}

static grid squarest_grid(int ranks)
{
    grid g = {.rows = 1};
    for (int rows = 2; rows * rows <= ranks; rows++)
        if (ranks % rows == 0)
            g.rows = rows;
    Cblacs_get(-1, 0, &g.context);
    Cblacs_gridinit(&g.context, "Row", g.rows, ranks / g.rows);
    Cblacs_gridinfo(g.context, &g.rows, &g.columns, &g.row, &g.column);
    return g;
}

/* With no `element`, the matrix is zero. */
static share distribute(const grid *g, int rows, int columns, double (*element)(int, int))
{
    share s = {.rows = numroc_(&rows, &BLOCK, &g->row, &ZERO, &g->rows),
               .columns = numroc_(&columns, &BLOCK, &g->column, &ZERO, &g->columns)};
    const int ld = s.rows ? s.rows : 1;
    int info;
    descinit_(s.descriptor, &rows, &columns, &BLOCK, &BLOCK, &ZERO, &ZERO, &g->context, &ld, &info);
    s.values = calloc((size_t)ld * (s.columns ? s.columns : 1), sizeof *s.values);
    if (info || !s.values) {
        fprintf(stderr, "pdgemm: cannot set up a %dx%d matrix\n", rows, columns);
        Cblacs_abort(g->context, 2);
        exit(2);
    }
    for (int j = 0; element && j < s.columns; j++)
        for (int i = 0; i < s.rows; i++)
            s.values[j * ld + i] =
                element(global_index(i, g->row, g->rows), global_index(j, g->column, g->columns));
    return s;
}

/* Over all ranks. */
static int count_right(const grid *g, const share *c)
{
    int right = 0;
    for (int j = 0; j < c->columns; j++) {
        for (int i = 0; i < c->rows; i++) {
            const int row = global_index(i, g->row, g->rows), column = global_index(j, g->column, g->columns);
            double sum = 0;
            for (int k = 0; k < K; k++)
                sum += a_at(row, k) * b_at(k, column);
            right += c->values[j * c->rows + i] == sum;
        }
    }
    Cigsum2d(g->context, "All", " ", 1, 1, &right, 1, -1, -1);
    return right;
}

int main(void)
{
    int rank, ranks;
    Cblacs_pinfo(&rank, &ranks);
    const grid g = squarest_grid(ranks);
    const share a = distribute(&g, M, K, a_at), b = distribute(&g, K, N, b_at),
                c = distribute(&g, M, N, NULL);

    const double alpha = 1, beta = 0;
    pdgemm_("N", "N", &M, &N, &K, &alpha, a.values, &ONE, &ONE, a.descriptor, b.values, &ONE, &ONE,
            b.descriptor, &beta, c.values, &ONE, &ONE, c.descriptor);

    const int right = count_right(&g, &c);
    if (rank == 0)
        printf("%dx%dx%d on %dx%d ranks: %d of %d elements are right\n", M, N, K, g.rows, g.columns, right,
               M * N);
    free(a.values);
    free(b.values);
    free(c.values);
    Cblacs_gridexit(g.context);
    Cblacs_exit(0);
    return right != M * N;
}
