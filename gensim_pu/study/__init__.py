"""`Study` and `compare_corpora`: who uses a word how, and when. Each question has a module."""

# `analysis` is the public home of this package's names and imports them, so it must start first.
import gensim_pu.analysis
