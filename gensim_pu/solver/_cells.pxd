from libc.stdint cimport int32_t, uint16_t, uint32_t

# PPMI and its weights have a known range, so fixed point fits a cell into 48 bits: 26 for the
# column, 11 for the weight and 11 for the target. These mirror the dtypes in cells.py.
cdef packed struct CompactCell:
    uint32_t high
    uint16_t low

cdef struct ExactCell:
    int32_t column
    float target
    float weight

ctypedef fused Cell:
    CompactCell
    ExactCell


cdef inline CompactCell compact(int32_t column, float target, float weight) noexcept nogil:
    """For a target from 0 to 16, which is clipped there, and a weight above 0 up to 1."""
    cdef uint32_t targets = <uint32_t>min(target * <float>128 + <float>0.5, <float>2047)
    cdef uint32_t weights = <uint32_t>max(weight * <float>2047 + <float>0.5, <float>1)
    cdef CompactCell cell
    cell.high = <uint32_t>column << 6 | weights >> 5
    cell.low = <uint16_t>((weights & 31) << 11 | targets)
    return cell


cdef inline uint32_t code_of(CompactCell *cell) noexcept nogil:
    """The cell's last 32 bits, which hold its weight and its target."""
    return cell.high << 16 | cell.low


cdef inline float coded_target(uint32_t code) noexcept nogil:
    return <int32_t>(code & 2047) * <float>(1.0 / 128)


cdef inline float coded_weight(uint32_t code) noexcept nogil:
    return <int32_t>(code >> 11 & 2047) * <float>(1.0 / 2047)


cdef inline int32_t column_of(Cell *cell) noexcept nogil:
    if Cell is CompactCell:
        return cell.high >> 6
    else:
        return cell.column


cdef inline float target_of(Cell *cell) noexcept nogil:
    if Cell is CompactCell:
        return coded_target(code_of(cell))
    else:
        return cell.target


cdef inline float weight_of(Cell *cell) noexcept nogil:
    if Cell is CompactCell:
        return coded_weight(code_of(cell))
    else:
        return cell.weight


cdef inline void move_to_column(Cell *cell, int32_t column) noexcept nogil:
    if Cell is CompactCell:
        cell.high = <uint32_t>column << 6 | cell.high & 63
    else:
        cell.column = column
