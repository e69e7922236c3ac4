"""From integer sums to counts, and from counts to the solver's cells."""

import numpy as np

from libc.math cimport logf, powf, sqrtf
from libc.stdint cimport int32_t, int64_t

from gensim_pu.solver._cells cimport CompactCell, compact

from gensim_pu.solver.cells import COMPACT_CELL


def scale_sums(
    const int64_t[::1] sums,
    const int32_t[::1] columns,
    const int64_t[::1] indptr,
    const double[::1] row_scales,
    const double[::1] column_scales,
    double floor,
):
    """Q = sum * row scale * column scale, as CSR arrays, then Q's row sums and column sums.

    Cells under `floor` count in the sums and are then dropped, unless that would empty the row.
    """
    cdef int64_t n_rows = indptr.shape[0] - 1, row, at, kept = 0
    counts_array = np.empty(sums.shape[0], np.float32)
    kept_columns_array = np.empty(sums.shape[0], np.int32)
    kept_indptr_array = np.zeros(n_rows + 1, np.int64)
    row_sums_array, column_sums_array = np.zeros(n_rows), np.zeros(column_scales.shape[0])
    cdef float[::1] counts = counts_array
    cdef int32_t[::1] kept_columns = kept_columns_array
    cdef int64_t[::1] kept_indptr = kept_indptr_array
    cdef double[::1] row_sums = row_sums_array, column_sums = column_sums_array
    cdef double count, total
    with nogil:
        for row in range(n_rows):
            total = 0
            for at in range(indptr[row], indptr[row + 1]):
                count = sums[at] * (row_scales[row] * column_scales[columns[at]])
                total += count
                column_sums[columns[at]] += count
                counts[kept], kept_columns[kept] = <float>count, columns[at]
                kept += count >= floor
            if kept == kept_indptr[row]:
                for at in range(indptr[row], indptr[row + 1]):
                    count = sums[at] * (row_scales[row] * column_scales[columns[at]])
                    counts[kept], kept_columns[kept] = <float>count, columns[at]
                    kept += 1
            row_sums[row], kept_indptr[row + 1] = total, kept
    matrix = counts_array[:kept].copy(), kept_columns_array[:kept].copy(), kept_indptr_array
    return matrix, row_sums_array, column_sums_array


def ppmi_cells(
    const float[::1] counts,
    const int32_t[::1] columns,
    const int64_t[::1] indptr,
    const float[::1] row_factors,
    const float[::1] column_factors,
    const float[::1] stretches,
    bint positive_only,
    float x_max,
    float exponent,
    float scale,
    int32_t first_column,
):
    """`(indptr, cells)`, with PMI = log(count * row factor * column factor).

    A cell's target is scale * max(PMI, 0), and its weight is min(1, (count / x_max) ** exponent).
    The target is then multiplied by its column's stretch, and the weight divided by the square.
    """
    cdef int64_t n_rows = indptr.shape[0] - 1, row, at, kept = 0
    kept_indptr_array = np.zeros(n_rows + 1, np.int64)
    cells_array = np.empty(counts.shape[0], COMPACT_CELL)
    cdef int64_t[::1] kept_indptr = kept_indptr_array
    cdef CompactCell[::1] cells = cells_array
    cdef float ratio, target, share, stretch, one = 1, half = 0.5
    with nogil:
        for row in range(n_rows):
            for at in range(indptr[row], indptr[row + 1]):
                ratio = counts[at] * row_factors[row] * column_factors[columns[at]]
                share = min(one, counts[at] / x_max)
                share = sqrtf(share) if exponent == half else powf(share, exponent)
                stretch = stretches[columns[at]]
                share = min(one, share / (stretch * stretch))
                target = stretch * scale * logf(max(ratio, one))
                cells[kept] = compact(first_column + columns[at], target, share)
                kept += (ratio > one) | (not positive_only)
            kept_indptr[row + 1] = kept
    return kept_indptr_array, cells_array[:kept]
