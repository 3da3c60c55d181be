"""A passkey in software: what a browser and its authenticator would send."""

from hashlib import sha256

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from fido2.cose import EdDSA
from fido2.utils import websafe_encode
from fido2.webauthn import (
    AttestationObject,
    AttestedCredentialData,
    AuthenticatorData,
    CollectedClientData,
)

SITE = "https://pyramid.example"
_FLAG = AuthenticatorData.FLAG


class Authenticator:
    def __init__(self, seed, origin):
        self._key = Ed25519PrivateKey.from_private_bytes(sha256(f"key {seed}".encode()).digest())
        self._id = sha256(f"id {seed}".encode()).digest()
        self.origin = origin

    def create(self, offer):
        """The body of `POST /me/passkeys`."""
        public = EdDSA.from_cryptography_key(self._key.public_key())
        credential = AttestedCredentialData.create(bytes(16), self._id, public)
        data = AuthenticatorData.create(_site(offer), _FLAG.UP | _FLAG.AT, 0, credential)
        return {
            "client_data": websafe_encode(self._client_data("webauthn.create", offer)),
            "attestation": websafe_encode(AttestationObject.create("none", data, {})),
        }

    def sign(self, offer):
        """The body of `POST /passkeys/use`."""
        client_data = self._client_data("webauthn.get", offer)
        data = AuthenticatorData.create(_site(offer), _FLAG.UP, 0)
        return {
            "credential_id": websafe_encode(self._id),
            "client_data": websafe_encode(client_data),
            "authenticator_data": websafe_encode(data),
            "signature": websafe_encode(self._key.sign(data + client_data.hash)),
        }

    def _client_data(self, kind, offer):
        return CollectedClientData.create(kind, offer["challenge"], self.origin)


def _site(offer):
    return sha256(offer["rp_id"].encode()).digest()


def add_passkey(guest, seed=1):
    device = Authenticator(seed, SITE)
    made = guest.post("/me/passkeys", 201, **device.create(guest.post("/me/passkeys/challenge")))
    return device, made
