"""AdaGrad steps on GloVe's objective."""

from libc.math cimport sqrtf
from libc.stdint cimport int64_t

cdef extern from "../solver/walks.h" nogil:
    enum: STRIDE
    ctypedef struct Walks:
        double (*dot)(int64_t width, const float *a, const float *b) noexcept nogil
    const Walks *WALKS
    int usable_walks()

cdef Walks walks = WALKS[usable_walks() - 1]

WIDTH_MULTIPLE = STRIDE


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
    """One step for each cell, in order. Returns the weighted squared errors before the steps.

    The first axis of `vectors`, `biases` and `squares` is the side: words, then contexts. Vectors
    of `size` are padded with zeros to a multiple of WIDTH_MULTIPLE. `squares` holds AdaGrad's
    running sums for each word: one for its vector (the mean over coordinates) and one for its bias.
    """
    cdef Py_ssize_t cell, t, i, j, width = vectors.shape[2]
    cdef float error, step, word_step, context_step, old
    cdef float* w
    cdef float* h
    cdef double loss = 0
    with nogil:
        for cell in range(rows.shape[0]):
            i, j = rows[cell], columns[cell]
            w, h = &vectors[0, i, 0], &vectors[1, j, 0]
            error = walks.dot(width, w, h) + biases[0, i] + biases[1, j] - targets[cell]
            loss += weights[cell] * error * error
            step = rate * weights[cell] * error
            word_step = adapted(step, walks.dot(width, h, h) / size, &squares[0, i, 0])
            context_step = adapted(step, walks.dot(width, w, w) / size, &squares[1, j, 0])
            for t in range(width):
                old = w[t]
                w[t] = old - word_step * h[t]
                h[t] = h[t] - context_step * old
            biases[0, i] -= adapted(step, 1, &squares[0, i, 1])
            biases[1, j] -= adapted(step, 1, &squares[1, j, 1])
    return loss


cdef inline float adapted(float step, float mean_square, float* total) noexcept nogil:
    total[0] += step * step * mean_square
    return step / sqrtf(total[0])
