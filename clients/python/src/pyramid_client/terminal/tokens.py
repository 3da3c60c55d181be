"""Remembers the player between runs: the token in use for each service, and earlier ones."""

import os
from pathlib import Path

import msgspec
from platformdirs import user_config_path

from pyramid_client.errors import PyramidError


class _TokensFile(msgspec.Struct):
    version: int = 1
    tokens: dict[str, str] = msgspec.field(default_factory=dict)
    earlier: dict[str, list[str]] = msgspec.field(default_factory=dict)


def tokens_file() -> Path:
    return user_config_path("pyramid-solitaire-client") / "tokens.json"


def saved_token(url: str) -> str | None:
    return _read().tokens.get(url)


def all_saved_tokens(url: str) -> list[str]:
    saved = _read()
    return [*saved.earlier.get(url, ()), *filter(None, [saved.tokens.get(url)])]


def save_token(url: str, token: str) -> None:
    """Keeps the token that it replaces, which may be the only way to its player."""
    saved, file = _read(), tokens_file()
    if earlier := [each for each in all_saved_tokens(url) if each != token]:
        saved.earlier[url] = earlier
    saved.tokens[url] = token
    file.parent.mkdir(parents=True, exist_ok=True)
    # A token is the only proof of a player, so a crash must not leave half a file.
    temporary = file.with_suffix(f".{os.getpid()}")
    temporary.touch(mode=0o600)
    temporary.write_bytes(msgspec.json.format(msgspec.json.encode(saved)))
    temporary.replace(file)


def _read() -> _TokensFile:
    try:
        return msgspec.json.decode(tokens_file().read_text("utf-8-sig"), type=_TokensFile)
    except FileNotFoundError:
        return _TokensFile()
    except (msgspec.DecodeError, UnicodeError) as error:
        raise PyramidError(f"{tokens_file()} is damaged; repair or delete it: {error}") from error
