"""Unpacks cells and moves them about: side by side, and from rows into columns."""

import numpy as np

from libc.math cimport sqrt
from libc.stdint cimport int64_t


def unpack(Cell[::1] cells):
    """The columns, the targets and the weights."""
    n = cells.shape[0]
    arrays = np.empty(n, np.int32), np.empty(n, np.float32), np.empty(n, np.float32)
    cdef int32_t[::1] columns = arrays[0]
    cdef float[::1] targets = arrays[1], weights = arrays[2]
    cdef int64_t at
    with nogil:
        for at in range(cells.shape[0]):
            columns[at] = column_of(&cells[at])
            targets[at], weights[at] = target_of(&cells[at]), weight_of(&cells[at])
    return arrays


def spread_rows(
    const int64_t[::1] indptr,
    Cell[::1] cells,
    const int64_t[::1] rows,
    const int32_t[::1] place_of,
    float[:, ::1] out,
    float[::1] lengths,
):
    """Writes each cell's weight times target to `out`, at its column's place, and the rows' norms."""
    cdef int64_t line, at
    cdef float value
    cdef double energy
    with nogil:
        for line in range(rows.shape[0]):
            energy = 0
            for at in range(indptr[rows[line]], indptr[rows[line] + 1]):
                value = target_of(&cells[at]) * weight_of(&cells[at])
                out[line, place_of[column_of(&cells[at])]] = value
                energy += value * value
            lengths[line] = sqrt(energy)


def sum_by_place(
    const int64_t[::1] indptr,
    Cell[::1] cells,
    int32_t first_column,
    const float[:, ::1] table,
    float[:, :, ::1] out,
):
    """Adds `table[s]` times a cell's weight to `out[row, place]`, which has n places.

    The cell's column is `first_column` + n s + place. Cells in other columns are skipped.
    """
    cdef int32_t n_places = out.shape[1], n_columns = n_places * table.shape[0], column
    cdef int64_t row, at, t, width = table.shape[1]
    cdef const float *source
    cdef float *total
    cdef float weight
    with nogil:
        for row in range(indptr.shape[0] - 1):
            for at in range(indptr[row], indptr[row + 1]):
                column = column_of(&cells[at]) - first_column
                if 0 <= column < n_columns:
                    weight = weight_of(&cells[at])
                    source, total = &table[column // n_places, 0], &out[row, column % n_places, 0]
                    for t in range(width):
                        total[t] += weight * source[t]


def tally_columns(Cell[::1] cells, int64_t[::1] tally):
    """Adds each column's number of cells to `tally`."""
    cdef int64_t at
    with nogil:
        for at in range(cells.shape[0]):
            tally[column_of(&cells[at])] += 1


def append_rows(
    const int64_t[::1] indptr,
    Cell[::1] cells,
    int64_t[::1] cursor,
    Cell[::1] out,
):
    """Copies row i to `out` at `cursor[i]`, and advances the cursor."""
    cdef int64_t row, at, to
    with nogil:
        for row in range(indptr.shape[0] - 1):
            to = cursor[row]
            for at in range(indptr[row], indptr[row + 1]):
                out[to] = cells[at]
                to += 1
            cursor[row] = to


def scatter_columns(
    const int64_t[::1] indptr,
    Cell[::1] cells,
    int64_t first_row,
    int64_t first_column,
    int64_t[::1] cursor,
    Cell[::1] out,
):
    """Transposes the columns that `cursor` spans into `out`. Each row must be in column order."""
    cdef int64_t row, at, high, middle, column
    cdef Cell cell
    with nogil:
        for row in range(indptr.shape[0] - 1):
            at, high = indptr[row], indptr[row + 1]
            while at < high:
                middle = (at + high) // 2
                if column_of(&cells[middle]) < first_column:
                    at = middle + 1
                else:
                    high = middle
            while at < indptr[row + 1]:
                cell = cells[at]
                column = column_of(&cell) - first_column
                if column >= cursor.shape[0]:
                    break
                move_to_column(&cell, <int32_t>(first_row + row))
                out[cursor[column]] = cell
                cursor[column] += 1
                at += 1
