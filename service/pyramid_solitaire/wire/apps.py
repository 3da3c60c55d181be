"""An app's request to act for a player, in the OAuth device flow."""

from typing import Annotated, Literal

from msgspec import Struct

from pyramid_solitaire.wire.fields import Timestamp, about

AppScope = Literal["read", "play"]


class AppRequest(Struct):
    """What an app asks of whoever enters its code."""

    user_code: Annotated[str, about("The code that the app shows.", "WDJB-MJHT")]
    client_id: Annotated[
        str, about("What the app calls itself. Nobody has checked this.", "Race bot")
    ]
    scope: Annotated[AppScope, about("`read` can change nothing. `play` adds games and races.")]
    expires_at: Annotated[Timestamp, about("When the code stops working.")]
