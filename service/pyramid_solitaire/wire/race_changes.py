"""What changes of a racer as a race goes on."""

from typing import Annotated

from msgspec import UNSET, Struct, UnsetType

from pyramid_solitaire.wire.fields import Cleared, Elapsed, MoveCount, about
from pyramid_solitaire.wire.games import GameStatus
from pyramid_solitaire.wire.races import UnratedReason


class RacerChange(Struct, kw_only=True, gc=False):
    """The fields of one racer that have changed. Those that are left out stay."""

    at: Annotated[int, about("The racer's index in `players`, before this message.", 1)]
    ready: Annotated[bool, about("What the racer has told the host.")] | UnsetType = UNSET
    connected: Annotated[bool, about("Whether they are there.")] | UnsetType = UNSET
    status: Annotated[GameStatus, about("Of the racer's game.")] | UnsetType = UNSET
    cleared: Cleared | UnsetType = UNSET
    moves: MoveCount | UnsetType = UNSET
    elapsed_ms: Elapsed | UnsetType = UNSET
    rank: (
        Annotated[int | None, about("Sent only as it becomes, or stops being, null.")] | UnsetType
    ) = UNSET
    unrated_reason: UnratedReason | UnsetType | None = UNSET
