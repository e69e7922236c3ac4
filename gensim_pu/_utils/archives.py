"""Zip files. A member goes by the name ``archive.zip/member``, as if the archive were a folder."""

import os
import re
import zipfile

MAX_UNPACKED_BYTES = 2**30
MAX_MEMBERS = 200_000


def split_member(name: str, is_local: bool) -> tuple[str, str] | None:
    """The archive and the member that a name stands for. A folder may be named like an archive."""
    for match in re.finditer(r"(?i)\.zip/(?=.)", name):
        archive = name[: match.end() - 1]
        if not is_local or os.path.isfile(archive):
            return archive, name[match.end() :]
    return None


def check_zip(archive: zipfile.ZipFile, name: str) -> None:
    """The sizes are the archive's own claims, and `zipfile` reads no further than they say."""
    members = archive.infolist()
    size = sum(member.file_size for member in members)
    if size > MAX_UNPACKED_BYTES or len(members) > MAX_MEMBERS:
        raise ValueError(
            f"{name} unpacks to {size / 2**20:,.0f} MiB in {len(members):,} file(s), and the limit "
            f"is {MAX_UNPACKED_BYTES // 2**20:,} MiB in {MAX_MEMBERS:,}: unpack it or split it"
        )
