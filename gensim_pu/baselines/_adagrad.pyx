"""AdaGrad steps on GloVe's objective."""

from libc.math cimport sqrtf
from scipy.linalg.cython_blas cimport saxpy, sdot

# BLAS is much slower on what is left over from its widest loop.
WIDTH_MULTIPLE = 32


def descend(
    const int[::1] rows,
    const int[::1] columns,
    const float[::1] targets,
    const float[::1] weights,
    float[:, :, ::1] vectors,
    float[:, ::1] biases,
    float[:, :, ::1] squares,
    int size,
    float rate,
):
    """For each cell, a step of its word and then of its context. Returns the weighted errors.

    The first axis of `vectors`, `biases` and `squares` is the side: words, then contexts. Vectors
    of `size` are padded with zeros to a multiple of WIDTH_MULTIPLE. `squares` holds AdaGrad's
    running sums for each word: one for its vector (the mean over coordinates) and one for its bias.
    """
    cdef Py_ssize_t cell, i, j
    cdef int width = vectors.shape[2]
    cdef float error, step
    cdef float* w
    cdef float* h
    cdef double loss = 0
    with nogil:
        for cell in range(rows.shape[0]):
            i, j = rows[cell], columns[cell]
            w, h = &vectors[0, i, 0], &vectors[1, j, 0]
            error = dot(w, h, width) + biases[0, i] + biases[1, j] - targets[cell]
            loss += weights[cell] * error * error
            step = rate * weights[cell] * error
            subtract(w, adapted(step, dot(h, h, width) / size, &squares[0, i, 0]), h, width)
            subtract(h, adapted(step, dot(w, w, width) / size, &squares[1, j, 0]), w, width)
            biases[0, i] -= adapted(step, 1, &squares[0, i, 1])
            biases[1, j] -= adapted(step, 1, &squares[1, j, 1])
    return loss


cdef inline float adapted(float step, float mean_square, float* total) noexcept nogil:
    total[0] += step * step * mean_square
    return step / sqrtf(total[0])


cdef inline float dot(float* a, float* b, int width) noexcept nogil:
    cdef int one = 1
    return sdot(&width, a, &one, b, &one)


cdef inline void subtract(float* target, float times, float* other, int width) noexcept nogil:
    cdef int one = 1
    times = -times
    saxpy(&width, &times, other, &one, target, &one)
