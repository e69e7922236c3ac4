"""From users' files and frames to documents and tables."""

from gensim_pu.documents.document import Document
from gensim_pu.documents.reader import TextReader
