"""A room: what one link lasts for."""

from msgspec import Struct
from msgspec.structs import replace

from pyramid_solitaire.races.model.formats import Format


class RaceSettings(Struct, frozen=True, kw_only=True, gc=False):
    """What a host chooses. Each field is set by the field of the same name in the API's forms.

    Stored as JSON, so a new field needs a default, which rooms that are already stored then have.
    """

    time_limit_s: int
    max_players: int
    last_call_s: int
    """How long the others have once someone has won, or 0 for no limit."""
    rounds: int | None
    rated: bool
    """False opts out. True rates a race where it can be rated."""
    locked: bool
    allow_bots: bool
    listed: bool
    open_tables: bool
    difficulty: str | None
    """What the host asked for, which a deal may fall short of."""


class Title(Struct, frozen=True, gc=False):
    text: str
    author_id: str
    withheld: bool = False
    """Its author is banned or deleted. This is looked up, so lifting a ban brings it back."""


class Room(Struct, frozen=True, kw_only=True, gc=False):
    code: str
    """The code of its first race."""
    format: Format
    club_id: str | None
    """It outlasts the club, and then nobody can take a seat."""
    current_code: str
    """The newest race. When a rematch is cancelled, the race before it is current again."""
    barred: tuple[str, ...] = ()
    host_id: str
    title: Title | None
    title_locked: bool = False
    """The operator has removed the title, and the host cannot set another."""
    settings: RaceSettings

    def with_settings(self, **changes: object) -> "Room":
        return replace(self, settings=replace(self.settings, **changes))
