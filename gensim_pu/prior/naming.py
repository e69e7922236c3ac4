"""What a prior's name on the command line stands for."""

import difflib
import os
import re
from typing import Any

from gensim_pu._utils.files import local_path
from gensim_pu._utils.messages import argument
from gensim_pu.prior.prior import load_prior

_MODEL_NAME = re.compile(r"([A-Za-z0-9][\w-]*)/[A-Za-z0-9][\w.-]*", re.ASCII)
# Models' names end in versions, such as -v1.5 and -0.6B, but not in a dot and a letter.
_FILE_SUFFIX = re.compile(r"\.[A-Za-z]\w*$")


def prior_named(name: str, trusted: bool = False) -> Any:
    """The `prior=` for a file or URI, an encoder's folder, or a hub's `owner/model` name.

    Only the last downloads anything, and whatever looks like a mistyped path is not taken for one.
    """
    path = local_path(name)
    if path is None:
        return load_prior(name, trusted)
    if name and path.is_dir():
        if not any((path / file).is_file() for file in ("modules.json", "config.json")):
            raise ValueError(
                f"the prior {name} is a folder, but holds no encoder (it has no modules.json); "
                "for word vectors, name the file"
            )
        return _load_encoder(str(path), trusted, local_files_only=True)
    if name and path.exists():
        return load_prior(str(path), trusted)
    if not _is_model_name(name):
        raise FileNotFoundError(
            f"the prior {name!r} is not a file or folder. To download an encoder, give its full "
            "name, such as sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
        )
    return _load_encoder(name, trusted, local_files_only=False)


def _is_model_name(name: str) -> bool:
    match = _MODEL_NAME.fullmatch(name)
    if match is None or _FILE_SUFFIX.search(name):
        return False
    folders = [entry.name for entry in os.scandir() if entry.is_dir()]
    return not difflib.get_close_matches(match[1], folders, cutoff=0.8)


def _load_encoder(name: str, trusted: bool, local_files_only: bool) -> Any:
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError as error:
        raise ImportError(
            f"{name} is not a file of vectors, and loading it as an encoder needs the encoder "
            'extra: pip install ".[encoder]" in a clone of gensim_pu'
        ) from error
    try:
        return SentenceTransformer(
            name, local_files_only=local_files_only, trust_remote_code=trusted
        )
    except Exception as error:  # The hub, the tokeniser and the weights each have their own.
        cause = str(error).replace("trust_remote_code=True", argument("trusted", True))
        raise OSError(f"cannot load the encoder {name}: {cause}") from error
