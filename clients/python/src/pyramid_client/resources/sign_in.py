"""The player's side of signing in elsewhere: apps' requests, and passkeys."""

from types import NoneType

from pyramid_client._arguments import id_of
from pyramid_client._calls import Call, create_call, path_segment
from pyramid_client._model_bases import Page
from pyramid_client._operations import Namespace, Sender, operation, paginated
from pyramid_client.errors import NotFoundError
from pyramid_client.models import AppRequest, Passkey, PasskeyChallenge, Registration


class AppRequests(Namespace[Sender]):
    """Answers an app's `connect`, by the code that it shows. Needs a `manage` token."""

    @operation
    def get(self, user_code: str) -> Call[AppRequest]:
        return Call(AppRequest, "GET", f"/app-requests/{path_segment(user_code)}")

    @operation
    def approve(self, user_code: str) -> Call[AppRequest]:
        return Call(AppRequest, "POST", f"/app-requests/{path_segment(user_code)}/approve")

    @operation
    def deny(self, user_code: str) -> Call[AppRequest]:
        return Call(AppRequest, "POST", f"/app-requests/{path_segment(user_code)}/deny")


class Passkeys(Namespace[Sender]):
    """Binary values are base64url. Only an authenticator on the service's page can make them."""

    @operation
    def begin_create(self) -> Call[PasskeyChallenge]:
        return Call(PasskeyChallenge, "POST", "/me/passkeys/challenge")

    @operation
    def create(
        self,
        *,
        client_data: str,
        attestation: str,
        label: str | None = None,
        idempotency_key: str | None = None,
    ) -> Call[Passkey]:
        body = {"client_data": client_data, "attestation": attestation, "label": label}
        return create_call(Passkey, "/me/passkeys", body, idempotency_key)

    @operation
    def begin_use(self) -> Call[PasskeyChallenge]:
        return Call(PasskeyChallenge, "POST", "/passkeys/challenge")

    @operation
    def use(
        self,
        *,
        credential_id: str,
        client_data: str,
        authenticator_data: str,
        signature: str,
        label: str | None = None,
        idempotency_key: str | None = None,
    ) -> Call[Registration]:
        """Exchanges a signed challenge for a new token."""
        body = {
            "credential_id": credential_id, "client_data": client_data,
            "authenticator_data": authenticator_data, "signature": signature, "label": label,
        }  # fmt: skip
        return create_call(Registration, "/passkeys/use", body, idempotency_key)

    @operation
    def delete(self, passkey: Passkey | str) -> Call[None]:
        path = f"/me/passkeys/{path_segment(id_of(passkey))}"
        return Call(NoneType, "DELETE", path, already_done=NotFoundError)

    @operation
    def page(self, *, limit: int | None = None, cursor: str | None = None) -> Call[Page[Passkey]]:
        return Call(Page[Passkey], "GET", "/me/passkeys", {"limit": limit, "cursor": cursor})

    all = paginated(page, Passkey)
