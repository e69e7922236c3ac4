"""Counts contexts one row at a time, from an index of each word's positions."""

import numpy as np

from libc.stdint cimport int32_t, int64_t, uint16_t, uint32_t, uint64_t


cdef extern from *:
    """
    #if defined(_MSC_VER) && !defined(__clang__)
    #include <intrin.h>
    static int lowest_bit(uint64_t bits) { unsigned long at; _BitScanForward64(&at, bits); return at; }
    #define prefetch(address)
    #else
    #define lowest_bit __builtin_ctzll
    #define prefetch __builtin_prefetch
    #endif
    """
    int lowest_bit(uint64_t bits) nogil
    void prefetch(const void *address) nogil


def index_positions(const int32_t[::1] ids, int64_t start, int64_t stop, int64_t n_words):
    """A counting sort: word i stands at `positions[first[i]:first[i + 1]]` of `ids[start:stop]`."""
    first_array = np.zeros(n_words + 2, np.int64)
    cdef int64_t[::1] first = first_array
    cdef int64_t at
    with nogil:
        for at in range(start, stop):
            if ids[at] >= 0:
                first[ids[at] + 2] += 1
        for at in range(n_words):
            first[at + 2] += first[at + 1]
    positions_array = np.empty(first[n_words + 1], np.int32)
    cdef int32_t[::1] positions = positions_array
    with nogil:
        for at in range(start, stop):
            if ids[at] >= 0:
                positions[first[ids[at] + 1]] = <int32_t>at
                first[ids[at] + 1] += 1
    return first_array[: n_words + 1], positions_array


def count_windows(
    const int32_t[::1] ids,
    const int64_t[::1] first,
    const int32_t[::1] positions,
    const uint16_t[::1] widths,
    const uint32_t[::1] weights,
    bint left,
    bint right,
    int64_t capacity,
):
    """CSR arrays of summed weights, for the rows whose positions `first` delimits.

    A context weighs `weights[gap]`, at least 1, where `gap` adds up the `widths` of the words in
    between. A window ends where `weights` does, or at a negative id; `ids` has one at each end.
    """
    cdef int64_t n_words = widths.shape[0], n_rows = first.shape[0] - 1
    indptr_array = np.zeros(n_rows + 1, np.int64)
    columns_array, sums_array = np.empty(capacity, np.int32), np.empty(capacity, np.int64)
    cdef int64_t[::1] indptr = indptr_array, sums = sums_array
    cdef int32_t[::1] columns = columns_array
    cdef int64_t[::1] totals = np.zeros(n_words, np.int64)
    cdef int32_t[::1] touched = np.empty(n_words + 1, np.int32)
    cdef uint64_t[::1] marks = np.zeros(n_words // 64 + 1, np.uint64)
    cdef uint64_t[::1] marked_groups = np.zeros(n_words // 4096 + 1, np.uint64)
    cdef int64_t row, occurrence, n_touched, at, end = first[n_rows]
    # A word's occurrences are scattered, so their surroundings are asked for in advance.
    cdef int64_t span = 16 if left and right else 2
    cdef const int32_t *ahead
    with nogil:
        for row in range(n_rows):
            n_touched = 0
            for occurrence in range(first[row], first[row + 1]):
                if occurrence + 8 < end:
                    ahead = &ids[positions[occurrence + 8]]
                    prefetch(ahead - span * left)
                    prefetch(ahead)
                    prefetch(ahead + span * right)
                at = positions[occurrence]
                if left:
                    n_touched = _walk(ids, at, -1, widths, weights, totals, touched, n_touched)
                if right:
                    n_touched = _walk(ids, at, 1, widths, weights, totals, touched, n_touched)
            _sort_distinct(touched, n_touched, marks, marked_groups)
            for at in range(n_touched):
                columns[indptr[row] + at] = touched[at]
                sums[indptr[row] + at] = totals[touched[at]]
                totals[touched[at]] = 0
            indptr[row + 1] = indptr[row] + n_touched
    return sums_array[: indptr[n_rows]], columns_array[: indptr[n_rows]], indptr_array


cdef inline int64_t _walk(
    const int32_t[::1] ids,
    int64_t at,
    int64_t stride,
    const uint16_t[::1] widths,
    const uint32_t[::1] weights,
    int64_t[::1] totals,
    int32_t[::1] touched,
    int64_t n_touched,
) noexcept nogil:
    cdef int64_t gap = 0, total
    cdef int32_t word
    while gap < weights.shape[0]:
        at += stride
        word = ids[at]
        if word < 0:
            break
        total = totals[word]
        # Always written and only sometimes kept, which avoids an unpredictable branch.
        touched[n_touched] = word
        n_touched += total == 0
        totals[word] = total + weights[gap]
        gap += widths[word]
    return n_touched


cdef inline void _sort_distinct(
    int32_t[::1] values,
    int64_t n,
    uint64_t[::1] marks,
    uint64_t[::1] marked_groups,
) noexcept nogil:
    """Sorts through a two-level bitmap, which it leaves clear."""
    cdef int64_t at, top, group, filled = 0
    cdef uint64_t groups, bits, one = 1
    for at in range(n):
        marks[values[at] >> 6] |= one << (values[at] & 63)
        marked_groups[values[at] >> 12] |= one << (values[at] >> 6 & 63)
    for top in range(marked_groups.shape[0]):
        if filled == n:
            break
        groups, marked_groups[top] = marked_groups[top], 0
        while groups:
            group = 64 * top + lowest_bit(groups)
            groups &= groups - 1
            bits, marks[group] = marks[group], 0
            while bits:
                values[filled] = <int32_t>(64 * group + lowest_bit(bits))
                filled += 1
                bits &= bits - 1
