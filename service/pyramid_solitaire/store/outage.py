"""Logs a store's going and its return once each, however many calls fail between."""

import structlog

from pyramid_solitaire.metrics import STORE_ERRORS

log = structlog.get_logger()


class Outage:
    def __init__(self, store: str) -> None:
        self._store = store
        self.ongoing = False

    def note(self, error: BaseException) -> None:
        STORE_ERRORS.labels(self._store).inc()
        if not self.ongoing:
            self.ongoing = True
            log.warning("store unavailable", store=self._store, cause=repr(error))

    def end(self) -> None:
        if self.ongoing:
            self.ongoing = False
            log.warning("store is back", store=self._store)
