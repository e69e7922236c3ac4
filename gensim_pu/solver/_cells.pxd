from libc.stdint cimport int32_t, uint16_t

# These mirror COMPACT_CELL and EXACT_CELL in cells.py.
cdef struct CompactCell:
    int32_t column
    uint16_t target
    uint16_t weight

cdef struct ExactCell:
    int32_t column
    float target
    float weight

ctypedef fused Cell:
    CompactCell
    ExactCell
