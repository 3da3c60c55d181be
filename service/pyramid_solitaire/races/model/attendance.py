"""Who is connected to a race."""

from collections.abc import Mapping
from datetime import datetime
from typing import TypeAlias

Attendance: TypeAlias = Mapping[str, float]
"""Maps each player's id to the Unix time until which the player counts as connected."""


def is_connected(attendance: Attendance, player_id: str, now: datetime) -> bool:
    return attendance.get(player_id, 0) > now.timestamp()


def connected_in(attendance: Attendance, now: datetime) -> set[str]:
    return {player_id for player_id in attendance if is_connected(attendance, player_id, now)}
