"""Logs a store's trouble once, however many calls meet it."""

import structlog
from cachetools import TTLCache

from pyramid_solitaire.infra.metrics import STORE_ERRORS

log = structlog.get_logger()

_FORGOTTEN_AFTER_S = 3600


class Outage:
    def __init__(
        self, store: str, began: str = "store unavailable", ended: str = "store is back"
    ) -> None:
        self._store = store
        self._began = began
        self._ended = ended
        self.ongoing = False

    def note(self, error: BaseException) -> None:
        STORE_ERRORS.labels(self._store).inc()
        if not self.ongoing:
            self.ongoing = True
            log.warning(self._began, store=self._store, cause=_cause(error))

    def end(self) -> None:
        if self.ongoing:
            self.ongoing = False
            log.warning(self._ended, store=self._store)


class Complaints:
    """Calls that fail while the store is up. A cause is named again only after a quiet hour."""

    def __init__(self, store: str) -> None:
        self._store = store
        self._named: TTLCache[object, None] = TTLCache(100, _FORGOTTEN_AFTER_S)

    def note(self, error: BaseException, call: str = "") -> None:
        STORE_ERRORS.labels(self._store).inc()
        cause = type(error), call  # Not its words, which may hold a key.
        if cause not in self._named:
            details = {"call": call} if call else {}
            log.warning("store refused a call", store=self._store, cause=_cause(error), **details)
        self._named[cause] = None


def _cause(error: BaseException) -> str:
    """Redis quotes the arguments of a command that it does not know, and one may hold a deck."""
    return f"{type(error).__name__}: {str(error).partition(', with args')[0]}".removesuffix(": ")
