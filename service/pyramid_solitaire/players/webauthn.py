"""Checks a browser's WebAuthn responses, with Yubico's fido2. Nothing here does I/O."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple
from urllib.parse import urlsplit

from fido2.server import Fido2Server, reject_cross_origin
from fido2.utils import websafe_decode, websafe_encode
from fido2.webauthn import (
    AttestedCredentialData,
    CollectedClientData,
    PublicKeyCredentialRpEntity,
)

from pyramid_solitaire import wire
from pyramid_solitaire.wire.errors import InvalidRequestError


class Verified(NamedTuple):
    challenge: bytes
    """The caller must check that it was issued, and has not been used."""
    credential_id: bytes
    credential: bytes
    """The id and the public key, as `verify_use` takes them."""


def verify_creation(host: str, form: wire.NewPasskey) -> Verified:
    """`host` is the site's, with any port."""
    response = {"clientDataJSON": form.client_data, "attestationObject": form.attestation}
    with _refusing_bad_responses():
        challenge, state = _challenge_in(form.client_data)
        made = _server(host).register_complete(state, {"rawId": "", "response": response})
    assert made.credential_data
    return Verified(challenge, made.credential_data.credential_id, bytes(made.credential_data))


def verify_use(host: str, form: wire.PasskeyUse, credential: bytes) -> bytes:
    """Returns the challenge that was signed."""
    response = {
        "clientDataJSON": form.client_data,
        "authenticatorData": form.authenticator_data,
        "signature": form.signature,
    }
    with _refusing_bad_responses():
        challenge, state = _challenge_in(form.client_data)
        _server(host).authenticate_complete(
            state,
            [AttestedCredentialData(credential)],
            {"rawId": form.credential_id, "response": response},
        )
    return challenge


def _challenge_in(client_data: str) -> tuple[bytes, dict[str, str]]:
    challenge = CollectedClientData(websafe_decode(client_data)).challenge
    return challenge, {"challenge": websafe_encode(challenge), "user_verification": "preferred"}


def _server(host: str) -> Fido2Server:
    # Browsers offer WebAuthn only on secure origins, and a proxy may hide the scheme from us.
    return Fido2Server(
        PublicKeyCredentialRpEntity(name="Pyramid", id=urlsplit(f"//{host}").hostname),
        verify_origin=lambda origin: origin in (f"https://{host}", f"http://{host}"),
        verify_top_origin=reject_cross_origin,
    )


@contextmanager
def _refusing_bad_responses() -> Iterator[None]:
    """The library's parsers raise whatever a malformed value leads to."""
    try:
        yield
    except Exception as error:
        cause = f": {error}" if type(error) is ValueError else ""
        raise InvalidRequestError(
            f"This is no valid WebAuthn response for this site{cause}"
        ) from None
