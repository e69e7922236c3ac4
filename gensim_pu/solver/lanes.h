/* The two walks over a row's cells, eight cells and sixteen coordinates at a time.
 *
 * `n` is a multiple of LANES, and `columns` is readable for AHEAD entries past it.
 * Cell j's context g_j is row columns[j] of the table.
 *
 *   add_cell_terms  With p_j = g_j . x and r_j = pull_j - excess_j p_j, adds sum r_j g_j to
 *                   `gradient`. Returns sum p_j (excess_j p_j - 2 pull_j).
 *   cell_curvature  Returns sum excess_j (g_j . direction)^2.
 *
 * On x86-64 each is compiled twice, and the AVX2 copy is chosen at run time.
 */
#include <stdint.h>
#include <string.h>

#define LANES 8
#define STRIDE 16
#define AHEAD 16

/* `width` is a multiple of STRIDE. A packed row keeps the top 16 bits of each float: of every
 * sixteen, the first eight in the high halves of eight words, and the rest in their low halves. */
typedef struct {
    const uint32_t *words;
    int64_t width;
    int packed;
} Table;

#define ROW(column) (table.words + (table.width >> packed) * (column))
#define TERMS (int64_t n, const int32_t *columns, const float *pull, const float *excess, \
    Table table, const float *x, float *gradient)
#define CURVATURE (int64_t n, const int32_t *columns, const float *excess, Table table, const float *x)
#define DOT (int64_t width, const float *a, const float *b)

/* clang-cl, which poses as Microsoft's compiler, has GCC's extensions but not its name. */
#if defined(__GNUC__) || defined(__clang__)
#define GNU_EXTENSIONS
#endif

#if defined(GNU_EXTENSIONS) && !defined(GENSIM_PU_PLAIN_LOOPS)

#define HAS_VECTORS 1

typedef float lanes __attribute__((vector_size(32), aligned(4), may_alias));
typedef uint32_t bits __attribute__((vector_size(32), aligned(4), may_alias));

#define prefetch __builtin_prefetch
#define INLINE static inline __attribute__((always_inline))
#define AT(pointer) (*(lanes *)(pointer))
#define FIRST(g) (packed ? (lanes)(*(bits *)(g + at) & 0xFFFF0000) : AT(g + at))
#define SECOND(g) (packed ? (lanes)(*(bits *)(g + at) << 16) : AT(g + at + LANES))
#define EACH(DO) DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7)
#define EACH_STRIDE for (int64_t t = 0, at = 0; t < table.width; t += STRIDE, at += STRIDE >> packed)
#define TOTAL(v) (((v[0] + v[4]) + (v[2] + v[6])) + ((v[1] + v[5]) + (v[3] + v[7])))
#ifdef __clang__
#define PICK(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define PICK(a, b, ...) __builtin_shuffle(a, b, (bits){__VA_ARGS__})
#endif
#define ADD_PAIRS(a, b) \
    (PICK(a, b, 0, 2, 8, 10, 4, 6, 12, 14) + PICK(a, b, 1, 3, 9, 11, 5, 7, 13, 15))
#define ADD_HALVES(a, b) \
    (PICK(a, b, 0, 1, 2, 3, 8, 9, 10, 11) + PICK(a, b, 4, 5, 6, 7, 12, 13, 14, 15))

/* Declares g0..g7, the next eight contexts, and `dots`, whose lane j is g_j . x. */
#define CONTEXT(j) const uint32_t *g##j = ROW(columns[cell + j]); lanes sum##j = {0};
#define MULTIPLY(j) sum##j += FIRST(g##j) * first, sum##j += SECOND(g##j) * second;
#define EIGHT_DOTS                                                       \
    EACH(CONTEXT)                                                        \
    EACH_STRIDE {                                                        \
        lanes first = AT(x + t), second = AT(x + t + LANES);             \
        EACH(MULTIPLY)                                                   \
    }                                                                    \
    lanes pair0 = ADD_PAIRS(sum0, sum1), pair1 = ADD_PAIRS(sum2, sum3);  \
    lanes pair2 = ADD_PAIRS(sum4, sum5), pair3 = ADD_PAIRS(sum6, sum7);  \
    lanes low = ADD_PAIRS(pair0, pair1), high = ADD_PAIRS(pair2, pair3); \
    lanes dots = ADD_HALVES(low, high);

#define RESIDUAL(j) float r##j = residuals[j];
#define ADD_CONTEXT(j) first += r##j * FIRST(g##j), second += r##j * SECOND(g##j);

INLINE double terms_body(
    int64_t n, const int32_t *columns, const float *pull, const float *excess,
    Table table, const float *x, float *gradient, const int packed)
{
    double loss = 0;
    for (int64_t cell = 0; cell < n; cell += LANES) {
        EIGHT_DOTS
        lanes residuals = AT(pull + cell) - AT(excess + cell) * dots;
        lanes terms = dots * (residuals + AT(pull + cell));
        loss -= TOTAL(terms);
        EACH(RESIDUAL)
        const uint32_t *later[LANES];
        for (int j = 0; j < LANES; j++) later[j] = ROW(columns[cell + AHEAD + j]);
        EACH_STRIDE {
            /* Memory is the limit. A steady trickle of requests is much faster than a burst. */
            for (int j = 0; j < LANES; j++) prefetch(later[j] + at);
            lanes first = AT(gradient + t), second = AT(gradient + t + LANES);
            EACH(ADD_CONTEXT)
            AT(gradient + t) = first, AT(gradient + t + LANES) = second;
        }
    }
    return loss;
}

INLINE double curvature_body(
    int64_t n, const int32_t *columns, const float *excess, Table table, const float *x,
    const int packed)
{
    double curvature = 0;
    /* Backwards, since the last contexts of the first walk are still in the cache. */
    for (int64_t cell = n - LANES; cell >= 0; cell -= LANES) {
        EIGHT_DOTS
        lanes terms = AT(excess + cell) * dots * dots;
        curvature += TOTAL(terms);
    }
    return curvature;
}

INLINE double dot_body DOT
{
    lanes sum = {0};
    for (int64_t t = 0; t < width; t += LANES) sum += AT(a + t) * AT(b + t);
    return TOTAL(sum);
}

#else /* Compilers without vector types. */

#define HAS_VECTORS 0
#define prefetch(address)

static float coordinate(const uint32_t *g, int64_t t, int packed)
{
    uint32_t word = g[packed ? t / STRIDE * LANES + t % LANES : t];
    float value;
    if (packed) word = t % STRIDE < LANES ? word & 0xFFFF0000 : word << 16;
    memcpy(&value, &word, sizeof value);
    return value;
}

static float context_dot(const uint32_t *g, const float *x, int64_t width, int packed)
{
    float sum = 0;
    for (int64_t t = 0; t < width; t++) sum += coordinate(g, t, packed) * x[t];
    return sum;
}

static double terms_body(
    int64_t n, const int32_t *columns, const float *pull, const float *excess,
    Table table, const float *x, float *gradient, const int packed)
{
    double loss = 0;
    for (int64_t cell = 0; cell < n; cell++) {
        const uint32_t *g = ROW(columns[cell]);
        float predicted = context_dot(g, x, table.width, packed);
        float residual = pull[cell] - excess[cell] * predicted;
        loss -= predicted * (residual + pull[cell]);
        for (int64_t t = 0; t < table.width; t++) gradient[t] += residual * coordinate(g, t, packed);
    }
    return loss;
}

static double curvature_body(
    int64_t n, const int32_t *columns, const float *excess, Table table, const float *x,
    const int packed)
{
    double curvature = 0;
    for (int64_t cell = 0; cell < n; cell++) {
        double change = context_dot(ROW(columns[cell]), x, table.width, packed);
        curvature += excess[cell] * change * change;
    }
    return curvature;
}

static double dot_body DOT { return context_dot((const uint32_t *)a, b, width, 0); }

#endif

#if defined(GNU_EXTENSIONS) && defined(__x86_64__)

/* __builtin_cpu_supports would need a runtime library that Microsoft's linker is not given. */
static int has_avx2_and_fma(void)
{
    const uint32_t fma = 1 << 12, xgetbv = 1 << 27, avx = 1 << 28, avx2 = 1 << 5, wide_state = 6;
    uint32_t a, b, c, d;
    __asm__ volatile("cpuid" : "=a"(a), "=b"(b), "=c"(c), "=d"(d) : "a"(1), "c"(0));
    if (!(c & fma) || !(c & xgetbv) || !(c & avx)) return 0;
    /* The system must also save the wide registers when it switches threads. */
    __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    if ((a & wide_state) != wide_state) return 0;
    __asm__ volatile("cpuid" : "=a"(a), "=b"(b), "=c"(c), "=d"(d) : "a"(7), "c"(0));
    return (b & avx2) != 0;
}

#define DISPATCH(name, parameters, call)                                                          \
    __attribute__((target("avx2,fma"))) static double name##_avx2 parameters { return call; }     \
    static double name##_base parameters { return call; }                                         \
    static double (*name) parameters = name##_base;                                               \
    __attribute__((constructor)) static void choose_##name(void)                                  \
    {                                                                                             \
        if (has_avx2_and_fma()) name = name##_avx2;                                               \
    }
#else
#define DISPATCH(name, parameters, call) static double name parameters { return call; }
#endif

/* A constant for `packed` lets the compiler drop the other layout from the loops. */
#define BY_LAYOUT(body, ...) (table.packed ? body(__VA_ARGS__, 1) : body(__VA_ARGS__, 0))

DISPATCH(add_cell_terms, TERMS, BY_LAYOUT(terms_body, n, columns, pull, excess, table, x, gradient))
DISPATCH(cell_curvature, CURVATURE, BY_LAYOUT(curvature_body, n, columns, excess, table, x))
DISPATCH(dot, DOT, dot_body(width, a, b))
