"""When to try again. A call that is not safe to resend says so itself, with `once`."""

import random
from dataclasses import dataclass

from pyramid_client.errors import PyramidError, RetryLaterError, UnreachableError

_LONGEST_BACKOFF_S = 5.0


@dataclass(frozen=True, kw_only=True)
class Retries:
    """`Retries(times=0)` turns retrying off."""

    times: int = 6
    """Resends after the first try."""
    first_wait_s: float = 0.25
    """Doubles with each resend, up to 5 s."""
    longest_wait_s: float = 60.0
    """A longer `Retry-After` is raised at once instead of being waited out."""


def wait_or_raise(retries: Retries, error: PyramidError, failures: int) -> float:
    """The seconds to pause before the next try. Raises `error` if there is to be none."""
    passing = isinstance(error, RetryLaterError | UnreachableError)
    if not passing or failures > retries.times or _asked_s(error) > retries.longest_wait_s:
        raise error
    return backoff_s(retries, error, failures)


def backoff_s(retries: Retries, error: Exception, failures: int) -> float:
    # Chance spreads out the clients that one restart cut off together.
    ceiling = min(retries.first_wait_s * 2.0 ** min(failures - 1, 30), _LONGEST_BACKOFF_S)
    return _asked_s(error) + random.uniform(ceiling / 2, ceiling)


def _asked_s(error: Exception) -> int:
    return (error.retry_after_s or 0) if isinstance(error, RetryLaterError) else 0
