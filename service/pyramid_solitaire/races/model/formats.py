"""The formats of race. Each is a few settings, and no other code tests a format's name."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class Format:
    name: str
    """Stored with each room, so it never changes."""
    description: str
    """For the API's documents."""
    started_by: Literal["host", "host_or_guests", "host_or_ready_guests", "server"]
    """Guests may start once the host is away. Ready guests may also start if the host is idle."""
    next_host: Literal["opener", "same_unless_gone", "same"]
    has_organiser: bool
    """The host needs no seat and alone opens each round, and no round starts itself."""
    last_call_s: int
    """The default of the setting."""
    bots_start_last_call: bool
    """A bot's win starts the last call even while people are still playing."""
    newcomer_wait: timedelta | None
    """How long a rematch that could start itself waits for onlookers to take a seat."""

    @property
    def keeps_host(self) -> bool:
        return self.next_host != "opener"

    @property
    def is_matchmade(self) -> bool:
        """The server seats strangers and starts the race, and the host has no powers."""
        return self.started_by == "server"


SINGLE = Format(
    name="single",
    description="The host starts it, and whoever first asks for the rematch hosts that.",
    started_by="host_or_guests",
    next_host="opener",
    has_organiser=False,
    last_call_s=60,
    bots_start_last_call=True,
    newcomer_wait=None,
)
PARTY = Format(
    name="party",
    description=(
        "For friends. The host stays from round to round, and the guests can start without them."
    ),
    started_by="host_or_ready_guests",
    next_host="same_unless_gone",
    has_organiser=False,
    last_call_s=60,
    bots_start_last_call=False,
    newcomer_wait=timedelta(seconds=10),
)
EVENT = Format(
    name="event",
    description=(
        "For an organiser, who needs no seat. They open each round; they or a schedule start it."
    ),
    started_by="host",
    next_host="same",
    has_organiser=True,
    last_call_s=0,
    bots_start_last_call=False,
    newcomer_wait=timedelta(seconds=10),
)
QUICK = Format(
    name="quick",
    description="For strangers. Only `POST /races/quick` makes one, and the server starts it.",
    started_by="server",
    next_host="opener",
    has_organiser=False,
    last_call_s=60,
    bots_start_last_call=False,
    newcomer_wait=timedelta(seconds=10),
)
FORMATS = {each.name: each for each in (SINGLE, PARTY, EVENT, QUICK)}
