"""Replaces a file and its side files, so that the old set or the new one is always whole."""

import errno
import os
import re
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from smart_open.compression import compression_wrapper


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
            compression_wrapper(handle, "wb", filename=self._path.name) as file,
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
        """Removes the set that lost: this one, or else all others, those of killed saves too."""
        # Asking the disk is right even if Ctrl-C came just after the rename.
        won = self._drafted and not self._draft.exists()
        pattern = re.compile(re.escape(self._path.name) + r"\.([0-9a-f]{12})\.(\d+\.npy|tmp)")
        for name in os.listdir(self._path.parent):
            match = pattern.fullmatch(name)
            if match and (match[1] == self._tag) != won:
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
    target = path.resolve()
    replacement = Replacement(target)
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        with _locked(target.parent) as folder:
            try:
                yield replacement
                replacement.commit(folder)
            finally:
                replacement.tidy()
    except OSError as error:
        if error.errno is None:
            raise
        raise OSError(
            error.errno, f"{error.strerror}; nothing was saved or changed", str(path)
        ) from error


@contextmanager
def _locked(folder: Path) -> Iterator[int | None]:
    """Makes saves in one folder take turns, so that none tidies away another's new files."""
    if sys.platform == "win32":
        yield None
        return
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):  # Some network file systems have no locks.
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield descriptor
    finally:
        os.close(descriptor)
