"""Passkeys, which sign a player in on the service's own page. Binary values are base64url."""

from typing import Annotated

from msgspec import Struct

from pyramid_solitaire.wire.fields import Form, Id, Timestamp, about
from pyramid_solitaire.wire.pages import Next
from pyramid_solitaire.wire.players import Label, ObtainedThrough

CredentialId = Annotated[str, about("The credential's `rawId`.", "AQIDBA", max_length=1364)]
ClientData = Annotated[str, about("The response's `clientDataJSON`.", "e30", max_length=2048)]


class PasskeyChallenge(Struct):
    """What `navigator.credentials` needs. The challenge works once, within 10 minutes."""

    challenge: Annotated[str, about("To be signed.", "ZXhhbXBsZS1jaGFsbGVuZ2U")]
    rp_id: Annotated[str, about("The relying party's id: the site's host.", "pyramid.example")]
    user_handle: Annotated[
        str | None, about("For a new passkey: the user's `id`.", "cDdjNG44dzJ6ZTVyM2th")
    ]
    credential_ids: Annotated[
        list[CredentialId], about("For a new passkey: those that the player has already.")
    ]


class NewPasskey(Form, kw_only=True):
    """The response of `navigator.credentials.create`, for a discoverable credential."""

    client_data: ClientData
    attestation: Annotated[
        str, about("The response's `attestationObject`.", "oA", max_length=12_000)
    ]
    label: Label | None = None


class PasskeyUse(Form, kw_only=True):
    """The response of `navigator.credentials.get`, and the new token's label."""

    credential_id: CredentialId
    client_data: ClientData
    authenticator_data: Annotated[
        str, about("The response's `authenticatorData`.", "AA", max_length=4096)
    ]
    signature: Annotated[str, about("The response's `signature`.", "AA", max_length=8192)]
    label: Label | None = None


class Passkey(Struct):
    """One passkey. Only its public key is stored."""

    id: Id
    label: Label | None
    created_at: Annotated[Timestamp, about("When the passkey was added.")]
    last_used_at: Annotated[Timestamp | None, about("When it last signed a device in.")]
    obtained_through: ObtainedThrough


class PasskeyPage(Struct):
    """Passkeys, newest first."""

    items: Annotated[list[Passkey], about("This page's passkeys.")]
    next: Next
