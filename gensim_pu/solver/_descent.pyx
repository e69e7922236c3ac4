"""Simultaneous coordinate descent on a block of rows, against fixed contexts."""

import numpy as np

from libc.stdint cimport int32_t, int64_t, uint32_t

from gensim_pu.solver._cells cimport (
    Cell,
    CompactCell,
    code_of,
    coded_target,
    coded_weight,
    column_of,
)


cdef extern from "walks.h" nogil:
    enum: LANES
    enum: STRIDE
    enum: AHEAD
    ctypedef struct Table:
        const uint32_t *words
        int64_t width
        int packed
    ctypedef struct Walks:
        const char *name
        double (*add_cell_terms)(
            int64_t n, const int32_t *columns, const float *pull, const float *excess,
            Table table, const float *x, float *gradient) noexcept nogil
        double (*cell_curvature)(
            int64_t n, const int32_t *columns, const float *excess, Table table, const float *x
        ) noexcept nogil
        double (*dot)(int64_t width, const float *a, const float *b) noexcept nogil
    const Walks *WALKS
    int usable_walks()
    void prefetch(const void *address)

# The versions of the walks that this processor can run. The last is the fastest.
INSTRUCTIONS = tuple([WALKS[at].name.decode() for at in range(usable_walks())])


def descend(
    const int64_t[::1] indptr,
    Cell[::1] cells,
    const uint32_t[:, ::1] contexts,
    const float[::1] spectrum,
    const float[::1] offset_moment,
    float rho,
    const float[::1] ridges,
    float[:, ::1] rows,
    int steps,
    double relaxation,
    str instructions,
):
    """Improves `rows` in place, and returns the sum of their objectives afterwards.

    A context's last coordinate is its bias b', which a row's last coordinate, held at 1, picks up.
    With D = C - rho, p = g . x, the spectrum e and the offset moment u, a row's objective is

        sum over its cells of (C A^2 - 2 C A p + D p^2) + (rho e + ridge) . x^2 + 2 rho u . x

    One step takes every coordinate's own step from the same residuals, then moves along them all
    by `relaxation` times the exact best length. Coordinate t's curvature is taken to be
    (the row's mean weight) * e_t + ridge, which saves a walk; the length makes up for the error.
    """
    cdef int64_t width = rows.shape[1], last = width - 1, row, at, n, padded, t
    cdef int64_t longest = np.diff(indptr).max(initial=0) + LANES + AHEAD
    cdef int32_t[::1] columns = np.zeros(longest, np.int32)
    cdef uint32_t[::1] codes = np.zeros(longest, np.uint32)
    cdef float[::1] targets, pull, excess, ones
    targets, pull, excess, ones = np.ones((4, longest), np.float32)
    cdef float[:, ::1] scratch = aligned_empty(3, width)
    cdef float *gradient = &scratch[0, 0]
    cdef float *direction = &scratch[1, 0]
    cdef float *product = &scratch[2, 0]
    cdef const float *e = &spectrum[0]
    cdef const float *u = &offset_moment[0]
    cdef float *x
    cdef float ridge, length, mean_weight
    cdef double total = 0, loss = 0, constant, slope, curvature, damped
    cdef Table table = Table(&contexts[0, 0], width, contexts.shape[1] < width)
    # Float32 knows the spectrum to about a millionth of its top. Directions weaker than that are
    # damped, or rounding alone could drive long steps along them.
    cdef float damping, uncertainty = 1e-6 * np.max(spectrum)
    cdef int step
    cdef Cell *cell
    cdef Walks walks = WALKS[INSTRUCTIONS.index(instructions)]
    scratch[:] = 0
    with nogil:
        for row in range(rows.shape[0]):
            n = indptr[row + 1] - indptr[row]
            padded = (n + LANES - 1) // LANES * LANES
            # Only the first loop reads cells, so that the others can use vector instructions.
            for at in range(n):
                cell = &cells[indptr[row] + at]
                prefetch(cell + 256)
                columns[at] = column_of(cell)
                if Cell is CompactCell:
                    codes[at] = code_of(cell)
                else:
                    targets[at], excess[at] = cell.target, cell.weight
            if Cell is CompactCell:
                for at in range(n):
                    targets[at], excess[at] = coded_target(codes[at]), coded_weight(codes[at])
            for at in range(n):
                pull[at], excess[at] = excess[at] * targets[at], excess[at] - rho
            # Cells of no weight fill the last group. They look ahead to the next row's contexts.
            for at in range(n, padded):
                columns[at], pull[at], excess[at] = columns[0], 0, 0
            for at in range(min(<int64_t>AHEAD, cells.shape[0] - indptr[row + 1])):
                columns[padded + at] = column_of(&cells[indptr[row + 1] + at])

            constant = walks.dot(padded, &pull[0], &targets[0])
            x, ridge = &rows[row, 0], ridges[row]
            x[last] = 1
            mean_weight = max(<float>0, rho + walks.dot(padded, &excess[0], &ones[0]) / contexts.shape[0])
            damping = max(mean_weight, rho) * uncertainty
            for step in range(steps):
                for t in range(last):
                    gradient[t] = -(rho * e[t] + ridge) * x[t] - rho * u[t]
                for t in range(last):
                    product[t] = rho * u[t] - gradient[t]
                loss = constant + walks.dot(width, product, x) + walks.add_cell_terms(
                    padded, &columns[0], &pull[0], &excess[0], table, x, gradient)
                for t in range(last):
                    direction[t] = gradient[t] / (mean_weight * e[t] + ridge + damping)
                for t in range(last):
                    product[t] = (rho * e[t] + ridge) * direction[t]
                slope = walks.dot(width, gradient, direction)
                curvature = walks.dot(width, product, direction) + walks.cell_curvature(
                    padded, &columns[0], &excess[0], table, direction)
                if not curvature > 1e-30:
                    break
                damped = curvature + damping * walks.dot(width, direction, direction)
                length = relaxation * slope / damped
                for t in range(last):
                    x[t] += length * direction[t]
                loss -= length * (2 * slope - length * curvature)
            total += loss
    return total


def pack_contexts(const uint32_t[:, ::1] floats, uint32_t[:, ::1] packed):
    """Rounds floats, given by their bits, into the packed layout that walks.h describes."""
    cdef int64_t row, group, lane
    cdef uint32_t half = 0x8000
    cdef const uint32_t *source
    cdef uint32_t *to
    with nogil:
        for row in range(packed.shape[0]):
            for group in range(packed.shape[1] // LANES):
                source, to = &floats[row, group * STRIDE], &packed[row, group * LANES]
                for lane in range(LANES):
                    to[lane] = (source[lane] + half) >> 16 << 16 | (source[LANES + lane] + half) >> 16


def aligned_empty(int64_t n, int64_t width):
    """A float32 array that starts on a cache line: a load that straddles two costs double."""
    raw = np.empty(n * width + 16, np.float32)
    start = -raw.ctypes.data % 64 // 4
    return raw[start : start + n * width].reshape(n, width)
