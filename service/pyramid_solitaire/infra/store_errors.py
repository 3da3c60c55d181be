"""Counts every failed call to Postgres or Redis, but logs each problem only once."""

import structlog
from cachetools import TTLCache

from pyramid_solitaire.infra.metrics import STORE_ERRORS

log = structlog.get_logger()

_LOG_AGAIN_AFTER_S = 3600


class OutageLog:
    """Logs one line when a store's outage begins, and one when it ends."""

    def __init__(
        self, store: str, began: str = "store unavailable", ended: str = "store is back"
    ) -> None:
        self._store = store
        self._began = began
        self._ended = ended
        self.ongoing = False

    def record(self, error: BaseException) -> None:
        STORE_ERRORS.labels(self._store).inc()
        if not self.ongoing:
            self.ongoing = True
            log.warning(self._began, store=self._store, cause=_describe(error))

    def end(self) -> None:
        if self.ongoing:
            self.ongoing = False
            log.warning(self._ended, store=self._store)


class ErrorLog:
    """Calls that fail while the store is up. An error is logged again after an hour without it."""

    def __init__(self, store: str) -> None:
        self._store = store
        self._logged: TTLCache[object, None] = TTLCache(100, _LOG_AGAIN_AFTER_S)

    def record(self, error: BaseException, call: str = "") -> None:
        STORE_ERRORS.labels(self._store).inc()
        kind = type(error), call  # The message is left out, because it may differ for each key.
        if kind not in self._logged:
            details = {"call": call} if call else {}
            log.warning(
                "store refused a call", store=self._store, cause=_describe(error), **details
            )
        self._logged[kind] = None


def _describe(error: BaseException) -> str:
    """Drops the arguments that Redis quotes for an unknown command: they may hold a secret deck."""
    return f"{type(error).__name__}: {str(error).partition(', with args')[0]}".removesuffix(": ")
