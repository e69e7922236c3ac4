/* The two walks over a row's cells, eight cells and eight coordinates at a time.
 *
 * `width` and `n` are multiples of eight. Cell j's context is the `width` floats at
 * contexts + width * columns[j]; `columns` is readable for AHEAD entries past n.
 * Each routine is compiled twice, and the AVX2 copy is chosen at run time.
 */
#include <stdint.h>
#include <string.h>

#define LANES 8
#define AHEAD 8

#if defined(__GNUC__) && !defined(GENSIM_PU_PLAIN_LOOPS)

typedef float lanes __attribute__((vector_size(32), aligned(4), may_alias));
typedef int32_t lane_order __attribute__((vector_size(32)));

#define INLINE static inline __attribute__((always_inline))
#define AT(pointer) (*(lanes *)(pointer))
#define EACH(DO) DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7)
#define TOTAL(v) (((v[0] + v[1]) + (v[2] + v[3])) + ((v[4] + v[5]) + (v[6] + v[7])))
#ifdef __clang__
#define PICK(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define PICK(a, b, ...) __builtin_shuffle(a, b, (lane_order){__VA_ARGS__})
#endif
#define ADD_PAIRS(a, b) (PICK(a, b, 0, 2, 8, 10, 4, 6, 12, 14) + PICK(a, b, 1, 3, 9, 11, 5, 7, 13, 15))
#define ADD_HALVES(a, b) (PICK(a, b, 0, 1, 2, 3, 8, 9, 10, 11) + PICK(a, b, 4, 5, 6, 7, 12, 13, 14, 15))

/* g0..g7 are the next eight contexts, and lane j of `dots` becomes g_j . x. */
#define CONTEXT(j) const float *g##j = contexts + width * columns[cell + j]; lanes sum##j = {0};
#define MULTIPLY(j) sum##j += AT(g##j + t) * x_t;
#define EIGHT_DOTS(x)                                                                  \
    EACH(CONTEXT)                                                                      \
    for (int64_t t = 0; t < width; t += LANES) {                                       \
        lanes x_t = AT(x + t);                                                         \
        EACH(MULTIPLY)                                                                 \
    }                                                                                  \
    lanes pair0 = ADD_PAIRS(sum0, sum1), pair1 = ADD_PAIRS(sum2, sum3);                \
    lanes pair2 = ADD_PAIRS(sum4, sum5), pair3 = ADD_PAIRS(sum6, sum7);                \
    lanes low = ADD_PAIRS(pair0, pair1), high = ADD_PAIRS(pair2, pair3);               \
    lanes dots = ADD_HALVES(low, high);

INLINE double gradient_body(
    int64_t n, const int32_t *columns, const float *pull, const float *excess, const float *offset,
    const float *contexts, int64_t width, const float *x, float *gradient, float *diagonal, int exact)
{
    double loss = 0;
    for (int64_t cell = 0; cell < n; cell += LANES) {
        EIGHT_DOTS(x)
        lanes predicted = dots + AT(offset + cell);
        lanes residual = AT(pull + cell) - AT(excess + cell) * predicted;
        lanes terms = predicted * (residual + AT(pull + cell));
        loss -= TOTAL(terms);
#define RESIDUAL(j) float r##j = residual[j];
        EACH(RESIDUAL)
        const int32_t *next = columns + cell + AHEAD;
        int64_t t = 0;
#define GATHER(t) AT(gradient + t) += \
            (r0 * AT(g0 + t) + r1 * AT(g1 + t) + r2 * AT(g2 + t) + r3 * AT(g3 + t)) + \
            (r4 * AT(g4 + t) + r5 * AT(g5 + t) + r6 * AT(g6 + t) + r7 * AT(g7 + t));
        if (exact & 2) {
#define FETCH(j) { const float *p = contexts + width * next[j]; for (int64_t u = 0; u < width; u += 16) __builtin_prefetch(p + u); }
        EACH(FETCH)
        }
        for (; t < width; t += LANES) { GATHER(t) }
        if (exact & 1) {
#define EXCESS(j) float d##j = excess[cell + j];
        EACH(EXCESS)
#define SQ(j) (d##j * AT(g##j + t)) * AT(g##j + t)
        for (t = 0; t < width; t += LANES)
            AT(diagonal + t) += (SQ(0) + SQ(1) + SQ(2) + SQ(3)) + (SQ(4) + SQ(5) + SQ(6) + SQ(7));
        }
    }
    return loss;
}

INLINE double curvature_body(
    int64_t n, const int32_t *columns, const float *excess,
    const float *contexts, int64_t width, const float *direction)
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

INLINE double dot_body(int64_t width, const float *a, const float *b)
{
    lanes sum = {0};
    for (int64_t t = 0; t < width; t += LANES) sum += AT(a + t) * AT(b + t);
    return TOTAL(sum);
}

#endif

#if defined(__GNUC__) && defined(__x86_64__)
#define DISPATCH(name, body, parameters, arguments)                                           \
    __attribute__((target("avx2,fma"))) static double name##_avx2 parameters                  \
    { return body arguments; }                                                                \
    static double name parameters                                                             \
    {                                                                                         \
        if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))                  \
            return name##_avx2 arguments;                                                     \
        return body arguments;                                                                \
    }
#else
#define DISPATCH(name, body, parameters, arguments) \
    static double name parameters { return body arguments; }
#endif

DISPATCH(add_cell_gradient, gradient_body,
    (int64_t n, const int32_t *columns, const float *pull, const float *excess, const float *offset,
     const float *contexts, int64_t width, const float *x, float *gradient, float *diagonal, int exact),
    (n, columns, pull, excess, offset, contexts, width, x, gradient, diagonal, exact))
DISPATCH(cell_curvature, curvature_body,
    (int64_t n, const int32_t *columns, const float *excess,
     const float *contexts, int64_t width, const float *direction),
    (n, columns, excess, contexts, width, direction))
DISPATCH(dot, dot_body, (int64_t width, const float *a, const float *b), (width, a, b))
