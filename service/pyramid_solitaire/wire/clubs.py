"""Clubs: private groups with their own races and leaderboards."""

from typing import Annotated, Literal

from msgspec import Struct

from pyramid_solitaire.wire.fields import Form, Id, Timestamp, about, parsed_by
from pyramid_solitaire.wire.names import MAX_TITLE_LENGTH, parse_name
from pyramid_solitaire.wire.pages import Next
from pyramid_solitaire.wire.players import Player

ClubName = Annotated[
    str,
    about("1 to 60 characters of any script; not unique.", "Third floor"),
    parsed_by(lambda typed: parse_name(typed, MAX_TITLE_LENGTH)),
]
Role = Annotated[
    Literal["owner", "admin", "member"],
    about("Admins invite, rename and remove members. The owner also gives roles, and closes it."),
]
MemberCount = Annotated[int, about("Its members, of at most 500.", 12)]
Invite = Annotated[
    str, about("The secret that lets anyone join.", "r7c4n8w2ze5r3kaf6t2y", max_length=512)
]


class ClubDetails(Form, kw_only=True):
    """What a club is called."""

    name: ClubName


class ClubJoining(Form, kw_only=True):
    """The invitation's whole link is read too."""

    invite: Invite


class Club(Struct):
    """A private group, as one of its members sees it."""

    id: Id
    name: ClubName
    role: Role
    member_count: MemberCount
    invite: Annotated[
        Invite | None, about("Shown to the owner and admins, on a token with `manage`.")
    ]
    url: Annotated[
        str | None,
        about(
            "The invitation as a link; null where `invite` is.",
            "https://pyramid.example/join/r7c4n8w2ze5r3kaf6t2y",
        ),
    ]
    created_at: Annotated[Timestamp, about("When it was founded.")]


class ClubPage(Struct):
    """Clubs, most recently joined first."""

    items: Annotated[list[Club], about("This page's clubs.")]
    next: Next


class ClubInvitation(Struct):
    """What an invitation leads to."""

    name: ClubName
    member_count: MemberCount
    club_id: Annotated[Id | None, about("Null unless the caller is a member already.")]


class Member(Struct):
    """A player in a club."""

    player: Player
    role: Role
    joined_at: Annotated[Timestamp, about("When they joined.")]


class MemberChange(Form, kw_only=True):
    """Giving `owner` hands the club over, and makes the caller an admin."""

    role: Role


class MemberPage(Struct):
    """The owner, then admins, then members; each longest in the club first."""

    items: Annotated[list[Member], about("This page's members.")]
    next: Next
