"""Finding the files that a source names, and reading their lines."""

import errno
import glob
import lzma
import os
import zlib
from collections.abc import Generator, Iterable
from pathlib import Path, PurePath

import smart_open
from smart_open.compression import get_supported_extensions

Location = str | os.PathLike[str]
Source = Location | Iterable[Location]

# Windows, macOS and Office hide these, though their names start with no dot.
_HIDDEN_PREFIXES = (".", "~$", "__MACOSX", "Thumbs.db", "desktop.ini")
_NOT_TEXT_ADVICE = "if it is a PDF, Word, Excel or archive file, save or unpack it as text first"


def find_files(source: Source) -> list[str]:
    """Each file of the source once: folders and globs in name order, without hidden files."""
    single = isinstance(source, str | os.PathLike) or not isinstance(source, Iterable)
    locations = [source] if single or hasattr(source, "read") else list(source)  # type: ignore[arg-type]
    if not locations:
        raise ValueError("the list of files to read is empty")
    return list(dict.fromkeys(file for location in locations for file in _expand(location)))


def _expand(location: object) -> list[str]:
    if not isinstance(location, str | os.PathLike):
        raise TypeError(
            f"expected the name of a file or folder, a glob or a URI, not {type(location).__name__}"
        )
    name = os.path.expanduser(location)
    if "://" in name:
        return [name]
    if os.path.exists(name):
        matches = [name]
    else:
        matches = sorted(m for m in glob.glob(name, recursive=True) if not _is_hidden(Path(m).name))
    if not matches:
        advice = " (for texts in memory, use PUModel.from_texts)" if name.count(" ") > 3 else ""
        raise FileNotFoundError(errno.ENOENT, f"No such file or folder{advice}", name[:200])
    files = [file for match in matches for file in _files_under(match)]
    if not files:
        raise ValueError(f"{name} holds no files to read (hidden files are skipped)")
    return files


def _files_under(path: str) -> list[str]:
    if not os.path.isdir(path):
        return [os.path.normpath(path) if ".." not in path else path]
    names = sorted(name for name in os.listdir(path) if not _is_hidden(name))
    return [file for name in names for file in _files_under(os.path.join(path, name))]


def _is_hidden(name: str) -> bool:
    return name.startswith(_HIDDEN_PREFIXES)


def content_suffix(file: str) -> str:
    """The suffix that tells a file's format: ``.csv`` for ``news.CSV.gz``."""
    path = PurePath((file.partition("?")[0] if "://" in file else file).lower())
    return PurePath(path.stem).suffix if path.suffix in get_supported_extensions() else path.suffix


def read_lines(file: str, encoding: str) -> Generator[str, None, None]:
    """The lines of a plain or compressed file. Every error names the file."""
    try:
        with smart_open.open(file, encoding=encoding) as lines:
            for line in lines:
                if "\0" in line:
                    raise ValueError(
                        f"{file} holds NUL bytes, so it is binary or in another encoding: "
                        f"for UTF-16 pass encoding='utf-16'; {_NOT_TEXT_ADVICE}"
                    )
                # Files joined end to end keep a byte order mark at each seam.
                yield line.removeprefix("\ufeff")
    except UnicodeError as error:
        raise ValueError(
            f"{file} is not {encoding.removesuffix('-sig')} text: name its encoding, such as "
            f"encoding='cp1252' or encoding='utf-16'; {_NOT_TEXT_ADVICE}"
        ) from error
    except (ImportError, NotImplementedError) as error:
        raise ValueError(f"{file} cannot be opened: {error}") from error
    except (EOFError, zlib.error, lzma.LZMAError) as error:
        raise OSError(f"{file} is cut short or damaged ({error}): copy it again") from error
    except OSError as error:
        if error.filename:
            raise
        raise OSError(
            f"{file} cannot be read ({error}): check that it is there, whole, and what its "
            "suffix says"
        ) from error
