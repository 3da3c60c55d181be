"""The responses to requests that the HTTP server rejects before they reach the app."""

import msgspec
import structlog

from pyramid_solitaire.api.problems import MEDIA_TYPE, problem_for
from pyramid_solitaire.api.request_log import UNMATCHED, common_headers, new_request_id
from pyramid_solitaire.infra.metrics import REQUESTS
from pyramid_solitaire.wire import errors

log = structlog.get_logger()

_ERRORS_BY_STATUS = {
    error.status: error
    for error in (
        errors.InvalidRequestError,
        errors.RequestTimeoutError,
        errors.UrlTooLongError,
        errors.HeadersTooLargeError,
    )
}


def problem_response(
    status: int, detail: str, sub_path: str = ""
) -> tuple[list[tuple[bytes, bytes]], bytes]:
    """Returns the headers and the body."""
    request_id = new_request_id()
    REQUESTS.labels("OTHER", UNMATCHED, status).inc()
    log.info("request not read", status=status, detail=detail, request_id=request_id)
    headers = [
        (b"content-type", MEDIA_TYPE.encode()),
        (b"access-control-allow-origin", b"*"),
        *common_headers(request_id),
    ]
    return headers, msgspec.json.encode(problem_for(_ERRORS_BY_STATUS[status](detail), sub_path))
