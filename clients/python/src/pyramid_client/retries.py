"""Whether to retry a failure, and after what delay."""

import random
from dataclasses import dataclass

from pyramid_client.errors import PyramidError, RetryLaterError, UnreachableError

_MAX_BACKOFF_S = 5.0


@dataclass(frozen=True, kw_only=True)
class Retries:
    """`Retries(times=0)` turns retrying off."""

    times: int = 6
    """Resends after the first try."""
    first_wait_s: float = 0.25
    """Doubles with each resend, up to 5 s."""
    longest_wait_s: float = 60.0
    """A longer `Retry-After` is raised at once instead of being waited out."""


def delay_or_raise(retries: Retries, error: PyramidError, failures: int) -> float:
    """The seconds to wait before the next try. Raises `error` if it must not be retried."""
    transient = isinstance(error, RetryLaterError | UnreachableError)
    if not transient or failures > retries.times or _retry_after_s(error) > retries.longest_wait_s:
        raise error
    return backoff_s(retries, error, failures)


def backoff_s(retries: Retries, error: Exception, failures: int) -> float:
    # Jitter spreads out the clients that a restart disconnected at the same time.
    ceiling = min(retries.first_wait_s * 2.0 ** min(failures - 1, 30), _MAX_BACKOFF_S)
    return _retry_after_s(error) + random.uniform(ceiling / 2, ceiling)


def _retry_after_s(error: Exception) -> int:
    return (error.retry_after_s or 0) if isinstance(error, RetryLaterError) else 0
