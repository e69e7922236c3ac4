"""``python -m gensim_pu`` is the ``gensim-pu`` command."""

from gensim_pu.cli import main

if __name__ == "__main__":
    main()
