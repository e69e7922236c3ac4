"""Checking the files that a verb will write, and saving a model."""

import glob
import os
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from gensim_pu.cli._command import INPUT, value


def check_output(path: str, may_replace: str | None = None) -> None:
    """Refuses, before any long work, a path that holds a file or cannot be written.

    Not even --force replaces an input, other than that of the parameter `may_replace`.
    """
    from gensim_pu._utils.files import local_path
    from gensim_pu._utils.writing import check_writable

    refuse_input(path, may_replace)
    check_writable(path)
    if value("force"):
        return
    local = local_path(path)
    if local is None:
        raise FileExistsError(f"cannot tell whether {path} exists: add --force to write it")
    if os.path.lexists(local):
        raise FileExistsError(f"{path} exists: choose another name, or add --force to replace it")


def refuse_input(path: str | Path, may_replace: str | None = None) -> None:
    """Refuses a path that any of the verb's `INPUT` parameters would read."""
    for parameter in click.get_current_context().command.params:
        sources = value(str(parameter.name))
        if parameter.type is not INPUT or not sources:
            continue
        if isinstance(sources, str):
            sources = [sources]
        if parameter.name == may_replace and same_file(sources[0], path):
            continue
        if any(_reads(source, path) for source in sources):
            raise FileExistsError(f"{path} is also an input: choose another place for the output")


def same_file(first: str | Path, second: str | Path) -> bool:
    """Whether two names lead to one file, which need not exist yet."""
    from gensim_pu._utils.files import local_path

    a, b = local_path(first), local_path(second)
    if a is None or b is None:
        return first == second
    if a.exists() and b.exists():
        return a.samefile(b)
    return a.resolve() == b.resolve()


def _reads(source: str, path: str | Path) -> bool:
    """Whether reading a file, folder, glob, zip file or model would read `path`."""
    from gensim_pu._utils.files import find_files, is_compressed, local_path

    local, output = local_path(source), local_path(path)
    if local is None or output is None:
        return f"{source}/".startswith(f"{path}/")  # The source may be a member of a zip file.
    if not output.is_file():
        return False
    files = {local}
    # What cannot be found is an encoder's name, or else the verb will say so.
    with suppress(OSError, ValueError):
        files.update(map(Path, find_files(local)))
    # A zip file is a parent of its members.
    files.update(parent for file in list(files) for parent in file.parents)
    side_files = ".*.npy"
    if is_compressed(source):
        side_files = ".*.np[yz]"
    for model in (local, local.resolve()):
        files.update(model.parent.glob(glob.escape(model.name) + side_files))
    return any(os.path.exists(file) and output.samefile(file) for file in files)


def check_model_output(path: str, may_replace: str | None = None) -> None:
    from gensim_pu._utils.files import content_suffix

    check_output(path, may_replace)
    if content_suffix(path) in (".txt", ".vec"):
        raise ValueError(
            f"{path} would hold a saved model, not text: name it NAME.model, then use "
            "'gensim-pu export' for vectors as text"
        )


def save_model(model: Any, path: str, include_text: bool | None = None) -> None:
    """If `path` fails after all, the training is not lost: the model goes to a temporary file."""
    try:
        model.save(path, include_text=include_text)
    except Exception as error:
        # Only its owner can read a file that mkstemp makes.
        descriptor, rescue = tempfile.mkstemp(".model", "rescued-")
        try:
            with open(descriptor, "wb") as file:
                model.save(file, include_text=include_text)
        except OSError:
            os.remove(rescue)
            raise error from None
        cause = getattr(error, "strerror", None) or error
        raise OSError(f"cannot save {path} ({cause}), so the model is in {rescue}") from error
