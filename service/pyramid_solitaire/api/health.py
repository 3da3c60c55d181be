"""The health checks and the metrics."""

from typing import Any

from litestar import Request, route

from pyramid_solitaire.api.connections import services_of
from pyramid_solitaire.infra import metrics


@route("/healthz", http_method=["GET", "HEAD"])
async def healthz() -> dict[str, str]:
    return {"status": "ok"}


@route("/readyz", http_method=["GET", "HEAD"])
async def readyz(request: Request[Any, Any, Any]) -> dict[str, str]:
    """A worker is ready even if Redis is down, since every feature works without Redis."""
    services = services_of(request)
    await services.database.check()
    redis = "up" if await services.cache.call("PING") else "down"
    return {"status": "ok", "postgres": "up", "redis": redis}


@route(
    "/metrics",
    http_method=["GET", "HEAD"],
    media_type="text/plain; version=0.0.4",
    sync_to_thread=True,
)
def read_metrics() -> bytes:
    return metrics.exposition()
