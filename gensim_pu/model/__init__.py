"""PUModel, and the read-only view through which other code sees its state."""

from gensim_pu.model.changes import Changes, Move
from gensim_pu.model.parameters import Parameters
from gensim_pu.model.persistence import NewerFormatError, refuse_newer_format
from gensim_pu.model.pumodel import PUModel
from gensim_pu.model.state import ModelStateError
from gensim_pu.model.view import lookup_of, processor_of, restore_tokenizer, view_of
