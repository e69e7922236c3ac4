"""Simultaneous coordinate descent on a block of rows, against fixed contexts."""

import numpy as np

from libc.stdint cimport int32_t, int64_t

from gensim_pu.solver._cells cimport Cell


cdef extern from "lanes.h" nogil:
    enum: LANES
    enum: AHEAD
    double add_cell_gradient(
        int64_t n, const int32_t *columns, const float *pull, const float *excess,
        const float *offset, const float *contexts, int64_t width, const float *x,
        float *gradient, float *diagonal, int exact)
    double cell_curvature(
        int64_t n, const int32_t *columns, const float *excess,
        const float *contexts, int64_t width, const float *direction)
    double dot(int64_t width, const float *a, const float *b)


def descend(
    const int64_t[::1] indptr,
    Cell[::1] cells,
    float target_unit,
    float weight_unit,
    const float[:, ::1] contexts,
    const float[::1] offsets,
    const float[::1] background_curvature,
    const float[::1] background_slope,
    float rho,
    const float[::1] ridges,
    float[:, ::1] rows,
    int steps,
    double relaxation,
    const float[::1] leverage,
    const float[::1] spectrum,
    int exact,
):
    cdef int64_t width = rows.shape[1], row, at, n, padded, t, column
    cdef int64_t longest = np.diff(indptr).max(initial=0) + LANES + AHEAD
    cdef int32_t[::1] columns = np.zeros(longest, np.int32)
    cdef float[:, ::1] per_cell = np.zeros((3, longest), np.float32)
    cdef float[:, ::1] per_coordinate = np.zeros((5, width), np.float32)
    cdef float *pull = &per_cell[0, 0]
    cdef float *excess = &per_cell[1, 0]
    cdef float *offset = &per_cell[2, 0]
    cdef float *gradient = &per_coordinate[0, 0]
    cdef float *diagonal = &per_coordinate[1, 0]
    cdef float *direction = &per_coordinate[2, 0]
    cdef float *stiffness = &per_coordinate[3, 0]
    cdef float *scratch = &per_coordinate[4, 0]
    cdef float *x
    cdef float weight, target, ridge, length, lev
    cdef double total = 0, constant, loss = 0, slope, curvature
    cdef int step
    cdef Cell cell
    with nogil:
        for row in range(rows.shape[0]):
            x = &rows[row, 0]
            n = indptr[row + 1] - indptr[row]
            padded = (n + LANES - 1) // LANES * LANES
            constant = 0
            lev = 0
            for at in range(n):
                cell = cells[indptr[row] + at]
                weight = cell.weight * weight_unit
                target = cell.target * target_unit
                columns[at] = cell.column
                pull[at] = weight * target
                excess[at] = weight - rho
                offset[at] = offsets[cell.column]
                constant += pull[at] * target
                if not exact & 1:
                    lev += (weight - rho) * leverage[cell.column]
            for at in range(n, padded):
                columns[at] = 0
                pull[at] = excess[at] = offset[at] = 0
            ridge = ridges[row]
            for t in range(width):
                stiffness[t] = background_curvature[t] + ridge
            for step in range(steps):
                for t in range(width):
                    gradient[t] = -stiffness[t] * x[t] - background_slope[t]
                    scratch[t] = background_slope[t] - gradient[t]
                    diagonal[t] = stiffness[t] + lev * spectrum[t]
                loss = constant + dot(width, scratch, x) + add_cell_gradient(
                    padded, &columns[0], pull, excess, offset, &contexts[0, 0], width, x,
                    gradient, diagonal, exact)
                for t in range(width):
                    direction[t] = gradient[t] / max(diagonal[t], ridge)
                    scratch[t] = stiffness[t] * direction[t]
                slope = dot(width, gradient, direction)
                curvature = dot(width, scratch, direction) + cell_curvature(
                    padded, &columns[0], excess, &contexts[0, 0], width, direction)
                if not curvature > 0:
                    break
                length = relaxation * slope / curvature
                for t in range(width):
                    x[t] += length * direction[t]
                loss -= length * (2 * slope - length * curvature)
            total += loss
    return total
