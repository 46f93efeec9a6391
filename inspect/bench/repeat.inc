/* The timing loops for one element type, ELEMENT, named by REPEAT. The smallest products take 10 ns, so each
 * loop holds one indirect call and nothing else, whoever's function it is. */

static void REPEAT(glass)(any_function function, const product *call, size_t count)
{
    typedef glass_status (*signature)(glass_layout, glass_transpose, glass_transpose, size_t, size_t, size_t,
                                      ELEMENT, const ELEMENT *, size_t, const ELEMENT *, size_t, ELEMENT,
                                      ELEMENT *, size_t);
    const product x = *call;
    for (size_t i = 0; i < count; i++)
        ((signature)function)(GLASS_ROW_MAJOR, x.trans_a, x.trans_b, x.size.m, x.size.n, x.size.k, 1, x.a,
                              x.lda, x.b, x.ldb, 0, x.c, x.ldc);
}

static void REPEAT(cblas)(any_function function, const product *call, size_t count)
{
    typedef void (*signature)(glass_layout, glass_transpose, glass_transpose, int, int, int, ELEMENT,
                              const ELEMENT *, int, const ELEMENT *, int, ELEMENT, ELEMENT *, int);
    const product x = *call;
    for (size_t i = 0; i < count; i++)
        ((signature)function)(GLASS_ROW_MAJOR, x.trans_a, x.trans_b, (int)x.size.m, (int)x.size.n,
                              (int)x.size.k, 1, x.a, (int)x.lda, x.b, (int)x.ldb, 0, x.c, (int)x.ldc);
}

/* Column-major, so A and B change places. The last two arguments are the lengths of the two strings. */
G_GNUC_UNUSED static void REPEAT(fortran)(any_function function, const product *call, size_t count)
{
    typedef void (*signature)(const char *, const char *, const int *, const int *, const int *,
                              const ELEMENT *, const ELEMENT *, const int *, const ELEMENT *, const int *,
                              const ELEMENT *, ELEMENT *, const int *, size_t, size_t);
    const product x = *call;
    const char *trans_a = x.trans_a == GLASS_TRANS ? "T" : "N",
               *trans_b = x.trans_b == GLASS_TRANS ? "T" : "N";
    const int m = (int)x.size.m, n = (int)x.size.n, k = (int)x.size.k;
    const int lda = (int)x.lda, ldb = (int)x.ldb, ldc = (int)x.ldc;
    const ELEMENT one = 1, zero = 0;
    for (size_t i = 0; i < count; i++)
        ((signature)function)(trans_b, trans_a, &n, &m, &k, &one, x.b, &ldb, x.a, &lda, &zero, x.c, &ldc, 1,
                              1);
}

G_GNUC_UNUSED static void REPEAT(dnnl)(any_function function, const product *call, size_t count)
{
    typedef int (*signature)(char, char, int64_t, int64_t, int64_t, ELEMENT, const ELEMENT *, int64_t,
                             const ELEMENT *, int64_t, ELEMENT, ELEMENT *, int64_t);
    const product x = *call;
    const char trans_a = x.trans_a == GLASS_TRANS ? 'T' : 'N', trans_b = x.trans_b == GLASS_TRANS ? 'T' : 'N';
    for (size_t i = 0; i < count; i++)
        ((signature)function)(trans_a, trans_b, (int64_t)x.size.m, (int64_t)x.size.n, (int64_t)x.size.k, 1,
                              x.a, (int64_t)x.lda, x.b, (int64_t)x.ldb, 0, x.c, (int64_t)x.ldc);
}

#undef REPEAT
#undef ELEMENT
