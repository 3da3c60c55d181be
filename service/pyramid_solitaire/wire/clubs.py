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
    parsed_by(lambda text: parse_name(text, MAX_TITLE_LENGTH)),
]
Role = Annotated[
    Literal["owner", "admin", "member"],
    about(
        "Admins can invite, rename the club and remove members. "
        "The owner can also set roles and delete the club."
    ),
]
ScoringHosts = Annotated[
    Literal["members", "admins", "owner"],
    about("Whose races give points. `admins` includes the owner. Only the owner changes this."),
]
MemberCount = Annotated[int, about("The number of members, at most 500.", 12)]
Invite = Annotated[
    str, about("The secret that lets anyone join.", "r7c4n8w2ze5r3kaf6t2y", max_length=512)
]


class ClubDetails(Form, kw_only=True):
    """A club to create."""

    name: ClubName
    scoring_hosts: ScoringHosts = "members"


class ClubChange(Form, kw_only=True):
    """Changes to a club. An omitted field is unchanged."""

    name: ClubName | None = None
    scoring_hosts: ScoringHosts | None = None


class ClubJoining(Form, kw_only=True):
    """An invitation to accept. Its whole link works too."""

    invite: Invite


class Club(Struct):
    """A private group, as one of its members sees it."""

    id: Id
    name: ClubName
    role: Role
    member_count: MemberCount
    invite: Annotated[
        Invite | None, about("Null except for the owner and admins, with a `manage` token.")
    ]
    url: Annotated[
        str | None,
        about(
            "The invitation as a link; null when `invite` is null.",
            "https://pyramid.example/join/r7c4n8w2ze5r3kaf6t2y",
        ),
    ]
    created_at: Annotated[Timestamp, about("When the club was created.")]
    scoring_hosts: ScoringHosts


class ClubPage(Struct):
    """Clubs, most recently joined first."""

    items: Annotated[list[Club], about("This page's clubs.")]
    next: Next


class ClubInvitation(Struct):
    """The club that an invitation leads to."""

    name: ClubName
    member_count: MemberCount
    club_id: Annotated[Id | None, about("Null unless the caller is a member already.")]


class Member(Struct):
    """A player in a club."""

    player: Player
    role: Role
    joined_at: Annotated[Timestamp, about("When the player joined the club.")]


class MemberChange(Form, kw_only=True):
    """A member's new role. `owner` transfers the club, and makes the caller an admin."""

    role: Role


class MemberPage(Struct):
    """The owner, then admins, then members. Within a role, the earliest to join comes first."""

    items: Annotated[list[Member], about("This page's members.")]
    next: Next
