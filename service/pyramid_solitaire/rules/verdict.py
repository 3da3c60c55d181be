"""The solver's verdict on a position."""

from enum import StrEnum


class Verdict(StrEnum):
    """Whether perfect play can still win. `unknown` means that the search gave up."""

    WINNABLE = "winnable"
    UNWINNABLE = "unwinnable"
    UNKNOWN = "unknown"
