"""What every kind of watch offers a socket."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from msgspec import Raw

from pyramid_solitaire.wire.socket import FromServer

OnChange: TypeAlias = Callable[["Watch"], None]


@dataclass(slots=True, eq=False)
class Watch(ABC):
    """Knows what it last sent to its socket, so that a slow client gets only the newest state."""

    on_change: OnChange

    @abstractmethod
    def snapshot(self) -> FromServer:
        """The reply to the `watch` message."""

    @abstractmethod
    def next_push(self) -> FromServer | Raw | None: ...

    @abstractmethod
    def stop(self) -> None: ...
