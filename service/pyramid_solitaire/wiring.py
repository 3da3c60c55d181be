"""How a feature plugs into a worker. Each package's `feature.py` declares one."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from sqlalchemy import ColumnElement

from pyramid_solitaire.clock import ServiceClock
from pyramid_solitaire.settings import Settings
from pyramid_solitaire.store.database import Database, Transaction
from pyramid_solitaire.store.deadlines import Deadline

Part = TypeVar("Part")
Event = TypeVar("Event")


class Job(NamedTuple):
    """Every worker does `work` again and again, with a pause after each time."""

    work: Callable[[], Awaitable[object]]
    pause_s: float


@dataclass(frozen=True)
class Handler(Generic[Event]):
    """Called in the transaction that causes the events. If it fails, nothing has happened."""

    event: type[Event]
    handle: Callable[[Transaction, Sequence[Event]], Awaitable[object]]


@dataclass(frozen=True, kw_only=True)
class Feature:
    parts: Mapping[str, object] = field(default_factory=dict)
    """For later features, and for any route whose handler has a dependency of that name."""
    jobs: Sequence[Job] = ()
    close: Callable[[], Awaitable[object]] | None = None
    """Called as the worker stops, once the jobs have."""
    deadlines: Sequence[Deadline] = ()
    handlers: Sequence[Handler[Any]] = ()
    """Of `GameEnded`, `RaceFinished`, `PlayerErased`, `ClubClosed` and `ClockSet`."""
    export: Callable[[str, str], Awaitable[Mapping[str, Any]]] | None = None
    """Given a player's id and the site's origin, answers its fields of `wire.Export`.

    A list that can be long is given as a `players.export.Paged`.
    """
    before_erasure: Callable[[str], Awaitable[object]] | None = None
    """Takes a player out of what others share, which needs locks before the player's own."""
    after_erasure: Callable[[str], Awaitable[object]] | None = None
    """Deletes what is too much for one transaction. It is repeated, in case of a crash."""
    keeps_player: ColumnElement[bool] | None = None
    """Where this holds of a row of `players`, the row is never swept away."""


class Features(list[Feature]):
    """A worker's features, in the order in which `bootstrap` lists them."""

    async def handle(self, tx: Transaction, events: Sequence[object]) -> None:
        """Calls the handlers of some events of one type, one after another."""
        for feature in self:
            for handler in feature.handlers:
                if events and isinstance(events[0], handler.event):
                    await handler.handle(tx, events)


class Services:
    """A worker's parts. Each is an attribute, and `services[Lobbies]` finds one with its type."""

    def __init__(
        self, settings: Settings, clock: ServiceClock, database: Database, worker_id: str
    ) -> None:
        self.settings = settings
        self.clock = clock
        self.database = database
        self.worker_id = worker_id
        self.features = Features()
        self._by_type: dict[type, Any] = {}

    def __getitem__(self, kind: type[Part]) -> Part:
        if kind not in self._by_type:
            raise LookupError(f"No feature so far provides a {kind.__name__}")
        part: Part = self._by_type[kind]
        return part

    def add(self, feature: Feature) -> None:
        if taken := feature.parts.keys() & vars(self).keys():
            raise LookupError(f"Two features provide a part called {min(taken)}")
        vars(self).update(feature.parts)
        self._by_type |= {type(part): part for part in feature.parts.values()}
        self.features.append(feature)


Wiring: TypeAlias = Callable[[Services], Feature]
"""Builds a feature from the parts of those before it."""
