"""The rate limits. Neither the fastest person nor a hundred on one Wi-Fi should reach them."""

import math
from collections import Counter
from ipaddress import IPv6Address, IPv6Network
from typing import NamedTuple

from pyramid_solitaire.infra.metrics import RATE_LIMITED
from pyramid_solitaire.infra.redis.token_buckets import Limit, TokenBuckets
from pyramid_solitaire.wire.errors import RateLimitedError


class Rate(NamedTuple):
    """Counted by player where there is a token, and otherwise by address."""

    by_player: Limit
    by_address: Limit
    counts_both: bool = False
    """Against guessing, since a new player costs nothing."""


class Cap(NamedTuple):
    """How many of something may be open at once, in one worker."""

    name: str
    max_open: int


def _rate(name: str, by_player: int, by_address: int, seconds: int) -> Rate:
    return Rate(Limit(name, by_player, seconds), Limit(name, by_address, seconds))


REQUESTS = _rate("requests", 600, 12_000, seconds=60)
NEW_PLAYERS = _rate("new players", 400, 400, seconds=3600)
NEW_GAMES = _rate("new games", 120, 120, seconds=60)
IMPORTS = _rate("imports", 60, 60, seconds=60)
FAIR_DEALS = _rate("requests for fair deals", 60, 600, seconds=3600)
NEW_RACES = _rate("new races", 30, 30, seconds=60)
RACE_CHANGES = _rate("race changes", 60, 60, seconds=60)
NEW_TOKENS = _rate("new tokens", 30, 30, seconds=3600)
DEVICE_LINKS = _rate("device link requests", 60, 600, seconds=3600)
APP_CODES = _rate("tries of apps' codes", 60, 600, seconds=3600)._replace(counts_both=True)
APP_REQUESTS = Limit("requests by apps to connect", 1200, seconds=3600)
PASSKEYS = _rate("passkey requests", 60, 1200, seconds=3600)
INVITATIONS = _rate("invitations", 300, 300, seconds=3600)
SOLVER = _rate("solver requests", 240, 600, seconds=60)
PICTURES = _rate("pictures", 120, 120, seconds=60)
EXPORTS = _rate("exports", 10, 10, seconds=3600)
CLUB_CHANGES = _rate("club changes", 60, 60, seconds=60)
REPORTS = _rate("reports", 20, 20, seconds=3600)
DOWNLOADS = _rate("downloads", 120, 300, seconds=3600)
STORED = _rate("stored bytes", 10_000_000, 200_000_000, seconds=86_400)
IMPORTED = _rate("imported bytes", 1_000_000, 40_000_000, seconds=86_400)
NEW_SOCKETS = Limit("new sockets", 1200, seconds=60)
MOVES = Limit("moves", 300, seconds=10)
LATE_MOVES = Limit("moves after a game's 400th", 6000, seconds=60)
MESSAGES = Limit("socket messages", 200, seconds=10)
SHARED_MESSAGES = Limit("socket messages from one address", 10_000, seconds=10)
WATCHES = Limit("watches from one address", 1000, seconds=10)
UNSEEN_TOKENS = Limit("unseen tokens", 6000, seconds=60)

SOCKETS_PER_PLAYER = Cap("open sockets of one player", 64)
SOCKETS_PER_ADDRESS = Cap("open sockets from one address", 2000)
WATCHES_PER_PLAYER = Cap("open watches of one player", 500)
WATCHES_PER_ADDRESS = Cap("open watches from one address", 4000)

_CAP_RETRY_AFTER_S = 10
_PERIODS = {60: "a minute", 3600: "an hour", 86_400: "a day"}


def network_of(address: str) -> str:
    """Maps an IPv6 address to its /64, because a household can use any address in that."""
    if ":" not in address:
        return address
    try:
        parsed = IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))


class Limiter:
    def __init__(self, buckets: TokenBuckets, *, enabled: bool) -> None:
        self._buckets = buckets
        self._enabled = enabled
        self._open: Counter[tuple[Cap, str]] = Counter()
        self._factors: dict[str, int] = {}
        """Of the few players whose limits the operator has raised."""

    def set_factor(self, player_id: str, factor: int) -> None:
        if factor == 1:
            self._factors.pop(player_id, None)
        else:
            self._factors[player_id] = factor

    def is_raised(self, player_id: str) -> bool:
        return player_id in self._factors

    def check_local(self, limit: Limit, key: str) -> None:
        """Counts in this worker's memory, for actions too frequent for a call to Redis."""
        limit = self._raised(limit, key)
        if self._enabled and (wait_s := self._buckets.spend_locally(limit, key)):
            raise _rate_limited_error(limit, wait_s)

    async def check(self, limit: Limit, key: str, uses: int = 1) -> None:
        limit = self._raised(limit, key)
        if self._enabled and (wait_s := await self._buckets.spend(limit, key, uses)):
            raise _rate_limited_error(limit, wait_s)

    async def adjust(self, limit: Limit, key: str, uses: int) -> None:
        """Counts uses that cannot be refused any more, or gives them back if negative."""
        if self._enabled:
            await self._buckets.adjust(self._raised(limit, key), key, uses)

    def check_capacity(self, cap: Cap, key: str) -> None:
        max_open = cap.max_open * self._factors.get(key, 1)
        if self._enabled and self._open[cap, key] >= max_open:
            RATE_LIMITED.labels(cap.name).inc()
            raise RateLimitedError(
                f"The limit is {max_open:,} {cap.name}; close one", _CAP_RETRY_AFTER_S
            )

    def acquire(self, cap: Cap, key: str) -> None:
        self.check_capacity(cap, key)
        self._open[cap, key] += 1

    def release(self, cap: Cap, key: str) -> None:
        self._open[cap, key] -= 1
        if not self._open[cap, key]:
            del self._open[cap, key]

    def _raised(self, limit: Limit, key: str) -> Limit:
        if factor := self._factors.get(key):
            # Under its own name, or a bucket that was drained at the old rate would stay empty.
            return Limit(f"{limit.name} (raised)", limit.uses * factor, limit.seconds)
        return limit


def _rate_limited_error(limit: Limit, wait_s: float) -> RateLimitedError:
    RATE_LIMITED.labels(limit.name).inc()
    period = _PERIODS.get(limit.seconds, f"in {limit.seconds} s")
    seconds = math.ceil(wait_s)
    return RateLimitedError(
        f"The limit is {limit.uses:,} {limit.name} {period}; try again in {seconds} s", seconds
    )
