/* The two walks over a row's cells, eight cells and eight coordinates at a time.
 *
 * `width` and `n` are multiples of LANES. Cell j's context g_j is the `width` floats at
 * contexts + width * columns[j], and `columns` is readable for AHEAD entries past n.
 *
 *   add_cell_terms  With p_j = g_j . x and r_j = pull_j - excess_j p_j, adds sum r_j g_j to
 *                   `gradient`. Returns sum p_j (excess_j p_j - 2 pull_j).
 *   cell_curvature  Returns sum excess_j (g_j . direction)^2.
 *
 * On x86-64 each is compiled twice, and the AVX2 copy is chosen at run time.
 */
#include <stdint.h>

#define LANES 8
#define AHEAD 16

#define TERMS_PARAMETERS (int64_t n, const int32_t *columns, const float *pull, const float *excess, \
    const float *contexts, int64_t width, const float *x, float *gradient)
#define CURVATURE_PARAMETERS (int64_t n, const int32_t *columns, const float *excess, \
    const float *contexts, int64_t width, const float *direction)
#define DOT_PARAMETERS (int64_t width, const float *a, const float *b)

#if defined(__GNUC__) && !defined(GENSIM_PU_PLAIN_LOOPS)

typedef float lanes __attribute__((vector_size(32), aligned(4), may_alias));
typedef int32_t lane_order __attribute__((vector_size(32)));

#define INLINE static inline __attribute__((always_inline))
#define AT(pointer) (*(lanes *)(pointer))
#define EACH(DO) DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7)
#define TOTAL(v) (((v[0] + v[4]) + (v[2] + v[6])) + ((v[1] + v[5]) + (v[3] + v[7])))
#ifdef __clang__
#define PICK(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define PICK(a, b, ...) __builtin_shuffle(a, b, (lane_order){__VA_ARGS__})
#endif
#define ADD_PAIRS(a, b) \
    (PICK(a, b, 0, 2, 8, 10, 4, 6, 12, 14) + PICK(a, b, 1, 3, 9, 11, 5, 7, 13, 15))
#define ADD_HALVES(a, b) \
    (PICK(a, b, 0, 1, 2, 3, 8, 9, 10, 11) + PICK(a, b, 4, 5, 6, 7, 12, 13, 14, 15))

/* Declares g0..g7, the next eight contexts, and `dots`, whose lane j is g_j . x. */
#define CONTEXT(j) const float *g##j = contexts + width * columns[cell + j]; lanes sum##j = {0};
#define MULTIPLY(j) sum##j += AT(g##j + t) * x_t;
#define EIGHT_DOTS(x)                                                    \
    EACH(CONTEXT)                                                        \
    for (int64_t t = 0; t < width; t += LANES) {                         \
        lanes x_t = AT(x + t);                                           \
        EACH(MULTIPLY)                                                   \
    }                                                                    \
    lanes pair0 = ADD_PAIRS(sum0, sum1), pair1 = ADD_PAIRS(sum2, sum3);  \
    lanes pair2 = ADD_PAIRS(sum4, sum5), pair3 = ADD_PAIRS(sum6, sum7);  \
    lanes low = ADD_PAIRS(pair0, pair1), high = ADD_PAIRS(pair2, pair3); \
    lanes dots = ADD_HALVES(low, high);

#define RESIDUAL(j) float r##j = residuals[j];
#define PAIR(a, b) (r##a * AT(g##a + t) + r##b * AT(g##b + t))

INLINE double terms_body TERMS_PARAMETERS
{
    double loss = 0;
    for (int64_t cell = 0; cell < n; cell += LANES) {
        EIGHT_DOTS(x)
        lanes residuals = AT(pull + cell) - AT(excess + cell) * dots;
        lanes terms = dots * (residuals + AT(pull + cell));
        loss -= TOTAL(terms);
        EACH(RESIDUAL)
        const int32_t *even = columns + cell + AHEAD, *odd = even + 4;
        for (int64_t t = 0; t < width; t += LANES) {
            /* Memory is the limit, so each turn asks for a cache line of four later contexts.
             * A steady trickle is much faster than a burst. */
            const int32_t *later = even;
            for (int j = 0; j < 4; j++) __builtin_prefetch(contexts + width * later[j] + t);
            even = odd, odd = later;
            AT(gradient + t) += (PAIR(0, 1) + PAIR(2, 3)) + (PAIR(4, 5) + PAIR(6, 7));
        }
    }
    return loss;
}

INLINE double curvature_body CURVATURE_PARAMETERS
{
    double curvature = 0;
    /* Backwards, since the last contexts of the first walk are still in the cache. */
    for (int64_t cell = n - LANES; cell >= 0; cell -= LANES) {
        EIGHT_DOTS(direction)
        lanes terms = AT(excess + cell) * dots * dots;
        curvature += TOTAL(terms);
    }
    return curvature;
}

INLINE double dot_body DOT_PARAMETERS
{
    lanes sum = {0};
    for (int64_t t = 0; t < width; t += LANES) sum += AT(a + t) * AT(b + t);
    return TOTAL(sum);
}

#define prefetch __builtin_prefetch

#else /* Compilers without vector types. */

#define prefetch(address)

static double dot_body DOT_PARAMETERS
{
    float sum = 0;
    for (int64_t t = 0; t < width; t++) sum += a[t] * b[t];
    return sum;
}

static double terms_body TERMS_PARAMETERS
{
    double loss = 0;
    for (int64_t cell = 0; cell < n; cell++) {
        const float *g = contexts + width * columns[cell];
        float predicted = (float)dot_body(width, g, x);
        float residual = pull[cell] - excess[cell] * predicted;
        loss -= predicted * (residual + pull[cell]);
        for (int64_t t = 0; t < width; t++) gradient[t] += residual * g[t];
    }
    return loss;
}

static double curvature_body CURVATURE_PARAMETERS
{
    double curvature = 0;
    for (int64_t cell = 0; cell < n; cell++) {
        double change = dot_body(width, contexts + width * columns[cell], direction);
        curvature += excess[cell] * change * change;
    }
    return curvature;
}

#endif

#if defined(__GNUC__) && defined(__x86_64__)
#define DISPATCH(name, parameters, call)                                                     \
    __attribute__((target("avx2,fma"))) static double name##_avx2 parameters { return call; } \
    static double name##_base parameters { return call; }                                    \
    static double (*name) parameters = name##_base;                                          \
    __attribute__((constructor)) static void choose_##name(void)                             \
    {                                                                                        \
        __builtin_cpu_init();                                                                \
        if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) name = name##_avx2; \
    }
#else
#define DISPATCH(name, parameters, call) static double name parameters { return call; }
#endif

DISPATCH(add_cell_terms, TERMS_PARAMETERS,
    terms_body(n, columns, pull, excess, contexts, width, x, gradient))
DISPATCH(cell_curvature, CURVATURE_PARAMETERS,
    curvature_body(n, columns, excess, contexts, width, direction))
DISPATCH(dot, DOT_PARAMETERS, dot_body(width, a, b))
