"""How hard a deal is for someone who cannot see the stock."""

from enum import StrEnum


class Difficulty(StrEnum):
    """Who can win a deal without knowing the stock. The easiest grade that fits holds."""

    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"
    LUCK = "luck"
    UNWINNABLE = "unwinnable"
    UNKNOWN = "unknown"
