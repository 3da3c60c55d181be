"""How hard a deal is for a player who cannot see the stock."""

from enum import StrEnum


class Difficulty(StrEnum):
    """Set by the weakest simulated player that wins the deal without seeing the stock."""

    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"
    LUCK = "luck"
    UNWINNABLE = "unwinnable"
    UNKNOWN = "unknown"
