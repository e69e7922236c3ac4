/* The walks with sixteen floats in a register. See walks.h. */

#include <immintrin.h>

#define AVX512 __attribute__((target("avx512f,avx512bw,avx512dq,avx2,fma")))
#define EACH_CELL for (int j = 0; j < LANES; j++)

/* Sixteen coordinates of a context. Packed, they are loaded into both halves of the register,
 * and one shuffle of bytes keeps each word's high 16 bits in one half and its low 16 in the other. */
AVX512 INLINE __m512 wide_load(const uint32_t *g, const int packed)
{
    if (!packed) return _mm512_loadu_ps(g);
    const __m512i halves = _mm512_setr_epi32(
        0x03028080, 0x07068080, 0x0B0A8080, 0x0F0E8080, 0x03028080, 0x07068080, 0x0B0A8080, 0x0F0E8080,
        0x01008080, 0x05048080, 0x09088080, 0x0D0C8080, 0x01008080, 0x05048080, 0x09088080, 0x0D0C8080);
    __m512i twice = _mm512_broadcast_i64x4(_mm256_loadu_si256((const __m256i *)g));
    return _mm512_castsi512_ps(_mm512_shuffle_epi8(twice, halves));
}

/* Lane j is the total of sums[j]. Each round halves the registers and the parts of a total. */
AVX512 INLINE lanes wide_totals(const __m512 *sums)
{
    __m512 twos[4], fours[2];
    for (int j = 0; j < 4; j++)
        twos[j] = _mm512_unpacklo_ps(sums[2 * j], sums[2 * j + 1])
                + _mm512_unpackhi_ps(sums[2 * j], sums[2 * j + 1]);
    for (int j = 0; j < 2; j++)
        fours[j] = _mm512_shuffle_ps(twos[2 * j], twos[2 * j + 1], 0x44)
                 + _mm512_shuffle_ps(twos[2 * j], twos[2 * j + 1], 0xEE);
    __m512 all = _mm512_shuffle_f32x4(fours[0], fours[1], 0x44)
               + _mm512_shuffle_f32x4(fours[0], fours[1], 0xEE);
    all = _mm512_shuffle_f32x4(all, all, 0xD8);
    return (lanes)(_mm512_castps512_ps256(all) + _mm512_extractf32x8_ps(all, 1));
}

/* Points `g` at the next eight contexts. Lane j of the result is g[j] . x. */
AVX512 INLINE lanes wide_dots(
    const uint32_t **g, const int32_t *columns, Table table, const float *x, const int packed)
{
    __m512 sums[LANES];
    EACH_CELL g[j] = ROW(columns[j]), sums[j] = _mm512_setzero_ps();
    EACH_STRIDE {
        __m512 part = _mm512_loadu_ps(x + t);
        EACH_CELL sums[j] = _mm512_fmadd_ps(wide_load(g[j] + at, packed), part, sums[j]);
    }
    return wide_totals(sums);
}

AVX512 INLINE double wide_terms(
    int64_t n, const int32_t *columns, const float *pull, const float *excess,
    Table table, const float *x, float *gradient, const int packed)
{
    lanes terms = {0};
    for (int64_t cell = 0; cell < n; cell += LANES) {
        const uint32_t *g[LANES], *later[LANES];
        lanes dots = wide_dots(g, columns + cell, table, x, packed);
        lanes residuals = AT(pull + cell) - AT(excess + cell) * dots;
        terms -= dots * (residuals + AT(pull + cell));
        __m512 r[LANES];
        EACH_CELL r[j] = _mm512_set1_ps(residuals[j]), later[j] = ROW(columns[cell + AHEAD + j]);
        EACH_STRIDE {
            if (at % LINE == 0) EACH_CELL prefetch(later[j] + at);
            /* Two sums, so that each addition need not wait for the last. */
            __m512 sums[2] = {_mm512_loadu_ps(gradient + t), _mm512_setzero_ps()};
            EACH_CELL sums[j % 2] = _mm512_fmadd_ps(wide_load(g[j] + at, packed), r[j], sums[j % 2]);
            _mm512_storeu_ps(gradient + t, sums[0] + sums[1]);
        }
    }
    return TOTAL(terms);
}

AVX512 INLINE double wide_curvature(
    int64_t n, const int32_t *columns, const float *excess, Table table, const float *x,
    const int packed)
{
    lanes terms = {0};
    for (int64_t cell = n - LANES; cell >= 0; cell -= LANES) {
        const uint32_t *g[LANES];
        lanes dots = wide_dots(g, columns + cell, table, x, packed);
        terms += AT(excess + cell) * dots * dots;
    }
    return TOTAL(terms);
}
