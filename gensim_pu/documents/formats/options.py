"""What the user said about reading a file."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ReadOptions:
    """The arguments of `TextReader` that a format may use. None leaves the choice to the format."""

    column: str | int | None = None
    encoding: str | None = None
    header: bool | None = None
    tier: str | None = None
    unwrap: bool | None = None
