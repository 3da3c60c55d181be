"""The changes to one racer, as `race_changes` sends them."""

from typing import Annotated

from msgspec import UNSET, Struct, UnsetType

from pyramid_solitaire.wire.fields import Cleared, Elapsed, MoveCount, about
from pyramid_solitaire.wire.games import GameStatus
from pyramid_solitaire.wire.races import UnratedReason


class RacerChange(Struct, kw_only=True, gc=False):
    """The fields of one racer that have changed. An omitted field is unchanged."""

    at: Annotated[int, about("The racer's index in `players`, before this message.", 1)]
    ready: Annotated[bool, about("Whether the racer has said that they are ready.")] | UnsetType = (
        UNSET
    )
    connected: Annotated[bool, about("Whether the racer is present.")] | UnsetType = UNSET
    status: Annotated[GameStatus, about("The status of the racer's game.")] | UnsetType = UNSET
    cleared: Cleared | UnsetType = UNSET
    moves: MoveCount | UnsetType = UNSET
    elapsed_ms: Elapsed | UnsetType = UNSET
    rank: Annotated[int | None, about("Sent only when it changes to or from null.")] | UnsetType = (
        UNSET
    )
    unrated_reason: UnratedReason | UnsetType | None = UNSET
