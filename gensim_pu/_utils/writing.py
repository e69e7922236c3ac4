"""Writing files. A local file is replaced only once the new one, with any side files, is whole."""

import errno
import io
import os
import re
import secrets
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import IO

import smart_open
from smart_open.compression import compression_wrapper

from gensim_pu._utils.files import FilePath, is_compressed, is_stream, local_path

_locked_folders: ContextVar[tuple[Path, ...]] = ContextVar("locked_folders", default=())


@contextmanager
def writing(path: FilePath) -> Iterator[IO[bytes]]:
    """A binary file that takes the place of `path` if the block ends well. A suffix compresses."""
    local = replaceable(path)
    if local is not None:
        with replacing(local) as replacement, replacement.main_file() as file:
            yield file
        return
    try:
        with smart_open.open(os.fspath(path), "wb") as file:
            yield file
    except (ValueError, TypeError):
        raise
    except Exception as error:  # Each transport has exception classes of its own.
        raise OSError(f"cannot write {path}: {error}") from error


def replaceable(path: FilePath) -> Path | None:
    """The local path, unless it is a URI or a device, which can only be written to directly."""
    if is_stream(path):
        return None
    return local_path(path)


def check_writable(path: FilePath) -> None:
    """Refuses, before any long work, a local path that could not be written. Nothing changes."""
    local = local_path(path)
    if local is None:
        return
    if local.is_dir() or not os.path.basename(path):
        raise IsADirectoryError(f"{os.fspath(path)!r} names a folder: give a file name")
    folder = local.resolve().parent
    if not folder.is_dir():
        raise FileNotFoundError(errno.ENOENT, f"the folder {folder} does not exist", str(path))
    if local.exists() and not os.access(local, os.W_OK):
        raise PermissionError(errno.EACCES, "the file is read-only", str(path))
    if is_stream(path):
        return
    # A file is unpacked by the name that it is opened by, so both names of a link must agree.
    names = (local, local.resolve())
    if any(map(is_compressed, names)) and len({name.suffix.lower() for name in names}) > 1:
        raise ValueError(f"{path} is a link to {names[1].name}: give the two the same last suffix")
    try:
        compression_wrapper(io.BytesIO(), "wb", filename=local.name.lower()).close()
        # A name as long as a side file's, in case the file system refuses it.
        tempfile.NamedTemporaryFile(dir=folder, prefix=local.name + "." * 12).close()
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    except ImportError as error:
        raise OSError(f"cannot write {path}: {error}. Install it, or use .gz") from error


@contextmanager
def all_or_none(*paths: FilePath) -> Iterator[None]:
    """For files that belong together. If the block fails, each local one is put back as it was."""
    files = [local.resolve() for local in map(replaceable, paths) if local]
    with ExitStack() as stack:
        copies = {}
        for file in files:
            stack.enter_context(_locked(file.parent))
            if file.exists():
                # Beside the file, so that putting it back is a rename, which needs no room.
                folder = stack.enter_context(tempfile.TemporaryDirectory(".old", ".", file.parent))
                copies[file] = shutil.copy2(file, folder)
        try:
            yield
        except BaseException:
            for file in files:
                if file in copies:
                    os.replace(copies[file], file)
                else:
                    file.unlink(missing_ok=True)
            raise


class Replacement:
    """New files for `path`, all under fresh names: `<path>.<tag>.<number>.npy` and `.tmp`."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._tag = secrets.token_hex(6)
        self._n_side_files = 0
        self._draft = Path(f"{path}.{self._tag}.tmp")
        self._drafted = False

    @contextmanager
    def main_file(self) -> Iterator[IO[bytes]]:
        with (
            self._new_file(self._draft) as raw,
            # Closing the compressor closes its file, so give it a second handle.
            open(raw.fileno(), "wb", closefd=False) as handle,
            compression_wrapper(handle, "wb", filename=self._path.name.lower()) as file,
        ):
            yield file
        self._drafted = True

    @contextmanager
    def side_file(self) -> Iterator[tuple[IO[bytes], str]]:
        """The open file, and what its name adds to the main file's."""
        self._n_side_files += 1
        suffix = f".{self._tag}.{self._n_side_files}.npy"
        with self._new_file(Path(f"{self._path}{suffix}")) as file:
            yield file, suffix

    def commit(self, folder: int | None) -> None:
        os.replace(self._draft, self._path)
        if folder is not None:
            # The rename must reach the disk before the old side files leave it.
            with suppress(OSError):
                os.fsync(folder)

    def tidy(self) -> None:
        """Removes the new files after a failure, or else older ones, also of killed writes."""
        # The draft's absence shows success, even if Ctrl-C came just after the rename.
        succeeded = self._drafted and not self._draft.exists()
        pattern = re.compile(re.escape(self._path.name) + r"\.([0-9a-f]{12})\.(\d+\.npy|tmp)")
        for name in os.listdir(self._path.parent):
            match = pattern.fullmatch(name)
            if match is None:
                continue
            is_new = match[1] == self._tag
            if is_new != succeeded:
                with suppress(OSError):  # Windows keeps a file that is still mapped.
                    os.remove(self._path.parent / name)

    @contextmanager
    def _new_file(self, path: Path) -> Iterator[IO[bytes]]:
        with path.open("xb") as file:
            if self._path.exists():
                shutil.copymode(self._path, path)
            yield file
            file.flush()
            os.fsync(file.fileno())


@contextmanager
def replacing(path: Path) -> Iterator[Replacement]:
    """Renames the main file into place if the block ends well. An OSError names `path`."""
    check_writable(path)
    target = path.resolve()
    replacement = Replacement(target)
    try:
        with _locked(target.parent) as folder:
            try:
                yield replacement
                replacement.commit(folder)
            finally:
                replacement.tidy()
    except OSError as error:
        if error.errno is None or "nothing was saved" in str(error):
            raise
        cause = f"{error.strerror}; nothing was saved or changed"
        raise OSError(error.errno, cause, str(path)) from error


@contextmanager
def _locked(folder: Path) -> Iterator[int | None]:
    """Makes writes in one folder take turns, so that none removes another's new files."""
    if sys.platform == "win32" or folder in _locked_folders.get():
        yield None
        return
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    token = _locked_folders.set((*_locked_folders.get(), folder))
    try:
        with suppress(OSError):  # Some network file systems have no locks.
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield descriptor
    finally:
        _locked_folders.reset(token)
        os.close(descriptor)
