"""What the user said about reading a file."""

from dataclasses import dataclass
from typing import Any

from gensim_pu._utils.messages import argument


@dataclass(frozen=True)
class ReadOptions:
    """The arguments of `TextReader` that a format may use. None leaves the choice to the format."""

    column: str | int | None = None
    encoding: str | None = None
    header: bool | None = None
    tier: str | None = None
    unwrap: bool | None = None
    delimiter: str | None = None


def check_delimiter(delimiter: Any) -> None:
    if not isinstance(delimiter, str) or len(delimiter) != 1 or delimiter in '"\r\n':
        raise ValueError(
            f"{argument('delimiter')} takes the one character between a table's cells, such as "
            f"';' or a tab, and no quotation mark or line end; got {delimiter!r}"
        )
