"""What an operator can set, by flag or by `PYRAMID_*` variable."""

from pathlib import Path
from typing import Annotated, Literal

from platformdirs import user_data_path
from pydantic import DirectoryPath, Field, FilePath, StringConstraints
from pydantic_settings import BaseSettings, SettingsConfigDict

_Line = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[^\x00-\x1f\x7f]*$")]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="PYRAMID_", env_ignore_empty=True, frozen=True, use_attribute_docstrings=True
    )

    host: str = "127.0.0.1"
    """The address to listen on."""
    port: int = Field(8000, ge=0, le=65535)
    """The port to listen on."""
    workers: int = Field(1, ge=1)
    """Processes that serve requests."""
    data_dir: Path = Field(default_factory=lambda: user_data_path("pyramid-solitaire"))
    """Where the embedded stores keep their data."""
    database_url: str | None = None
    """Postgres; embedded if not set."""
    redis_url: str | None = None
    """Redis; embedded if not set."""
    public_url: str | None = None
    """Where players find the service, with any sub-path; taken from each request if not set."""
    trusted_proxies: str = ""
    """Addresses or networks, separated by commas, whose `X-Forwarded-*` headers are trusted."""
    rate_limits: bool = True
    """`off` for load tests."""
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    """`info` logs a line for each request."""
    log_format: Literal["auto", "json", "text"] = "auto"
    """`auto` is text on a terminal and JSON elsewhere."""
    database_connections: int = Field(16, ge=2)
    """The most connections to Postgres that one worker opens; one is reserved for moves."""
    solver_processes: int = Field(1, ge=1)
    """Per worker, for hints and reviews. The same number of others search for winnable deals."""
    solver_queue: int = Field(16, ge=1)
    """Jobs that may wait in one worker before the solver's routes answer 503."""
    deal_stock: int = Field(40, ge=0)
    """Winnable deals kept ready for each pass mode and kind of seed; more under demand."""
    bot_win_s: float = Field(8, ge=0)
    """A quicker win on a secret deal is held for the operator; 0 turns all holding off."""
    ranks_cached_from: int = Field(1000, ge=0)
    """Boards with fewer entries are counted in Postgres; larger ones have ranks in Redis."""
    frozen_worker_s: int = Field(30, ge=0)
    """A worker that is stuck for this long is replaced; 0 turns that off, as for a debugger."""
    word_list: FilePath | None = None
    """A UTF-8 file of words, one a line, that no new name or title may contain."""
    site_name: _Line = Field("", max_length=60)
    """The site's name, in its header, titles and link previews."""
    contact: _Line = Field("", max_length=200)
    """How to reach the operator: an email address, a URL or a few words."""
    pages_dir: DirectoryPath | None = None
    """A folder of Markdown files, each a page: `terms.md` is `/terms`."""
    frame_ancestors: str = ""
    """Sites that may frame the table or a race, such as `https://example.org`; comma-separated."""

    @property
    def framing_sites(self) -> list[str]:
        return [site.rstrip("/") for site in self.frame_ancestors.replace(",", " ").split()]
