"""Tokens to ids, and the hashes of words and sentences. Saved models hold these hashes."""

cimport cython
from cpython.unicode cimport (
    Py_UNICODE_ISSPACE,
    PyUnicode_Check,
    PyUnicode_DATA,
    PyUnicode_GET_LENGTH,
    PyUnicode_KIND,
    PyUnicode_READ,
    PyUnicode_Substring,
)
from libc.stdint cimport int32_t, int64_t, uint64_t

import numpy as np

cdef enum:
    END = -1
    FREE = -1

cdef uint64_t BLANK = 0xCBF29CE484222325


class NotAString(TypeError):
    """Its arguments are the token's place in the sentence, and the token."""


cdef inline uint64_t absorb(uint64_t state, uint64_t value) noexcept nogil:
    return (((state << 23) | (state >> 41)) ^ value) * <uint64_t>0x9E3779B97F4A7C15


cdef inline uint64_t scramble(uint64_t state) noexcept nogil:
    # SplitMix64's finaliser: every bit of the result depends on every bit of the state.
    state = (state ^ (state >> 30)) * <uint64_t>0xBF58476D1CE4E5B9
    state = (state ^ (state >> 27)) * <uint64_t>0x94D049BB133111EB
    return state ^ (state >> 31)


cdef inline uint64_t hash_word(object word) noexcept:
    cdef unsigned int kind = PyUnicode_KIND(word)
    cdef void* data = PyUnicode_DATA(word)
    cdef uint64_t state = BLANK
    cdef Py_ssize_t i
    for i in range(PyUnicode_GET_LENGTH(word)):
        state = absorb(state, <uint64_t>PyUnicode_READ(kind, data, i))
    return scramble(state)


def hash_words(words):
    """A 64-bit hash of each word's code points: the same in every process, on every platform."""
    hashes = np.empty(len(words), np.uint64)
    cdef uint64_t[::1] out = hashes
    cdef Py_ssize_t i
    for i in range(out.shape[0]):
        word = words[i]
        if not PyUnicode_Check(word):
            raise TypeError(f"a word must be a str; got {word!r}")
        out[i] = hash_word(word)
    return hashes


def sum_sentence_hashes(chunks, const uint64_t[::1] word_hashes, bint ordered):
    """The sum modulo 2**64 over the sentences in `chunks` of ids. An empty sentence adds 0."""
    cdef const int32_t[::1] ids
    cdef uint64_t total = 0, state = 0
    cdef Py_ssize_t i
    for chunk in chunks:
        ids = chunk
        with nogil:
            for i in range(ids.shape[0]):
                if ids[i] == END:
                    total += scramble(state)
                    state = 0
                elif ordered:
                    state = absorb(state, word_hashes[ids[i]])
                else:
                    state += word_hashes[ids[i]]
    return total


@cython.final
cdef class Encoder:
    """Numbers tokens as they first appear, and hands each full chunk of ids to `deliver`.

    Words are told apart by their 64-bit hash, so a file's tokens never become Python objects.
    The chance that any two of a million distinct words share a hash is 3 in 100 million.
    """

    cdef readonly list words
    cdef int32_t[::1] slots
    cdef uint64_t[::1] hashes
    cdef int64_t[::1] tallies
    cdef int32_t[::1] chunk
    cdef Py_ssize_t filled
    cdef readonly Py_ssize_t n_sentences
    cdef bint in_line
    cdef object deliver

    def __init__(self, deliver, Py_ssize_t chunk_size):
        self.words = []
        self.slots = np.full(2048, FREE, np.int32)
        self.hashes = np.zeros(512, np.uint64)
        self.tallies = np.zeros(512, np.int64)
        self.chunk = np.empty(chunk_size, np.int32)
        self.deliver = deliver

    def add_sentence(self, tokens):
        cdef Py_ssize_t place = 0
        for token in tokens:
            if not PyUnicode_Check(token):
                raise NotAString(place, token)
            self.add_token(token, 0, PyUnicode_GET_LENGTH(token), hash_word(token))
            place += 1
        self.end_sentence()

    def add_lines(self, str text):
        """Splits as `str.split` does and skips blank lines. Returns the last token if it is open."""
        cdef unsigned int kind = PyUnicode_KIND(text)
        cdef void* data = PyUnicode_DATA(text)
        cdef uint64_t state = BLANK
        cdef Py_ssize_t i, start = 0
        cdef Py_UCS4 character
        for i in range(PyUnicode_GET_LENGTH(text)):
            character = PyUnicode_READ(kind, data, i)
            if not Py_UNICODE_ISSPACE(character):
                state = absorb(state, <uint64_t>character)
                continue
            if i > start:
                self.add_token(text, start, i - start, scramble(state))
                self.in_line = True
            if character == "\n" and self.in_line:
                self.end_sentence()
            state = BLANK
            start = i + 1
        return text[start:]

    def finish(self):
        """Delivers the last chunk, and returns each word's count."""
        if self.filled:
            self.flush()
        return np.array(self.tallies[: len(self.words)])

    cdef int end_sentence(self) except -1:
        self.n_sentences += 1
        self.in_line = False
        return self.emit(END)

    cdef inline int emit(self, int32_t word_id) except -1:
        self.chunk[self.filled] = word_id
        self.filled += 1
        if self.filled == self.chunk.shape[0]:
            self.flush()
        return 0

    cdef int flush(self) except -1:
        self.deliver(np.array(self.chunk[: self.filled]))
        self.filled = 0
        return 0

    cdef inline int add_token(
        self, object text, Py_ssize_t start, Py_ssize_t length, uint64_t token_hash
    ) except -1:
        cdef Py_ssize_t slot = self.slot_of(token_hash)
        cdef int32_t word_id = self.slots[slot]
        if word_id == FREE:
            word_id = len(self.words)
            # This gives a plain str also for a subclass, such as NumPy's.
            self.words.append(PyUnicode_Substring(text, start, start + length))
            self.slots[slot] = word_id
            self.hashes[word_id] = token_hash
            if word_id + 1 == self.hashes.shape[0]:
                self.grow()
        self.tallies[word_id] += 1
        return self.emit(word_id)

    cdef int grow(self) except -1:
        cdef int32_t word_id, n_words = self.hashes.shape[0]
        self.hashes = np.pad(self.hashes, (0, n_words))
        self.tallies = np.pad(self.tallies, (0, n_words))
        self.slots = np.full(2 * self.slots.shape[0], FREE, np.int32)
        for word_id in range(n_words):
            self.slots[self.slot_of(self.hashes[word_id])] = word_id
        return 0

    cdef inline Py_ssize_t slot_of(self, uint64_t word_hash) noexcept:
        """The slot that holds this word, or the free one where it belongs."""
        cdef uint64_t mask = self.slots.shape[0] - 1
        cdef uint64_t slot = word_hash & mask
        while self.slots[slot] != FREE and self.hashes[self.slots[slot]] != word_hash:
            slot = (slot + 1) & mask
        return slot
