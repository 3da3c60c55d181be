"""Optional passkeys. A browser allows them only on this service's own page."""

from litestar.params import JSONBody

from pyramid_solitaire import wire
from pyramid_solitaire.api.dependencies import Injected, Me, OwnOrigin, Query
from pyramid_solitaire.api.guards import anyone
from pyramid_solitaire.api.limits import PASSKEYS
from pyramid_solitaire.api.reference import examples
from pyramid_solitaire.api.route import delete, get, post
from pyramid_solitaire.api.routes.paths import PasskeyId
from pyramid_solitaire.api.storage import PASSKEY, ROW, TOKEN
from pyramid_solitaire.players.passkeys import Passkeys
from pyramid_solitaire.wire.errors import LimitReachedError, NotAllowedError, NotFoundError


@post(
    "/me/passkeys/challenge",
    stores=ROW,
    status_code=200,
    rate=PASSKEYS,
    refusals=[NotAllowedError],
    example=examples.NEW_PASSKEY_CHALLENGE,
)
async def begin_passkey(
    me: Me, own_origin: OwnOrigin, passkeys: Injected[Passkeys]
) -> wire.PasskeyChallenge:
    """Get a challenge for adding a passkey.

    A site that is reached by its IP address cannot have passkeys.
    """
    return await passkeys.challenge(own_origin, me.id)


@post(
    "/me/passkeys",
    stores=PASSKEY,
    rate=PASSKEYS,
    refusals=[NotAllowedError, LimitReachedError],
    example_body={"client_data": "e30", "attestation": "oA", "label": examples.PASSKEY.label},
    example=examples.PASSKEY,
)
async def create_passkey(
    me: Me, data: JSONBody[wire.NewPasskey], own_origin: OwnOrigin, passkeys: Injected[Passkeys]
) -> wire.Passkey:
    """Add a passkey."""
    return await passkeys.add(own_origin, me, data)


@get("/me/passkeys", scope="manage", example=wire.PasskeyPage([examples.PASSKEY], None))
async def list_passkeys(
    me: Me, params: Query[wire.PageQuery], passkeys: Injected[Passkeys]
) -> wire.PasskeyPage:
    """List your passkeys."""
    return await passkeys.page(me.id, params)


@delete("/me/passkeys/{passkey_id:str}", despite_ban=True, refusals=[NotFoundError])
async def delete_passkey(me: Me, passkey_id: PasskeyId, passkeys: Injected[Passkeys]) -> None:
    """Remove a passkey.

    Devices that it signed in keep their tokens. To revoke those too, use
    `DELETE /me/tokens/{token_id}/family` with the passkey's id.
    """
    await passkeys.remove(me.id, passkey_id)


@post(
    "/passkeys/challenge",
    stores=ROW,
    status_code=200,
    guard=anyone,
    rate=PASSKEYS,
    refusals=[NotAllowedError],
    example=examples.SIGN_IN_CHALLENGE,
)
async def begin_passkey_use(
    own_origin: OwnOrigin, passkeys: Injected[Passkeys]
) -> wire.PasskeyChallenge:
    """Get a challenge for signing in."""
    return await passkeys.challenge(own_origin, None)


@post(
    "/passkeys/use",
    stores=TOKEN,
    guard=anyone,
    rate=PASSKEYS,
    refusals=[NotFoundError, NotAllowedError, LimitReachedError],
    example_body={
        "credential_id": "AQIDBA",
        "client_data": "e30",
        "authenticator_data": "AA",
        "signature": "AA",
    },
    example=wire.Registration(examples.PLAYER, examples.SECRET),
)
async def use_passkey(
    data: JSONBody[wire.PasskeyUse], own_origin: OwnOrigin, passkeys: Injected[Passkeys]
) -> wire.Registration:
    """Exchange a signed challenge for a new token."""
    return await passkeys.use(own_origin, data)
