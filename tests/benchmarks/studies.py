"""What the benchmarks of a study need beyond its public methods."""

from gensim_pu import Document, TextReader
from gensim_pu.analysis import Study
from gensim_pu.study.columns import Column


def read(source, unit="president"):
    """The study of a table's file or of documents, and its private corpus."""
    if isinstance(source, str):
        source = TextReader(source, column="text")
    study = Study(source, unit, workers=1)
    return study, study._corpus


def read_congress(path):
    """The table names no speakers, so their party, gender and voting score stand for them."""
    documents = []
    for each in TextReader(path, column="text").documents():
        speaker = " ".join(str(each.metadata[key]) for key in ("party", "gender", "nominate_dim1"))
        documents.append(Document(each.text, {**each.metadata, "speaker": speaker}))
    return read(documents, "speaker")


def set_column(corpus, name, values):
    """Gives each document a value. A new study for each trial would be far slower."""
    numbers = None
    if values.dtype.kind == "f":
        numbers = values
    corpus._columns[name] = Column(name, values.astype(str).astype(object), numbers)
