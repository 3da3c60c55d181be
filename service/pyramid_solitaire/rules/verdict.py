"""What can be said of a position's chances."""

from enum import StrEnum


class Verdict(StrEnum):
    """Whether perfect play can still win. `unknown` means that the search gave up."""

    WINNABLE = "winnable"
    UNWINNABLE = "unwinnable"
    UNKNOWN = "unknown"
