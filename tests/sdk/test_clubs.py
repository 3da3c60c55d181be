import pytest

from pyramid_client import (
    BannedError,
    ForbiddenError,
    NotFoundError,
    UnavailableError,
    UnreachableError,
)
from tests.sdk.blocking import both_clients
from tests.support.guest import finished_race


def test_a_club_is_created_joined_managed_and_closed(connect):
    owner, guest = connect(), connect()
    club = owner.clubs.create("Third floor")
    preview = connect(token=None).clubs.invitation(f"({club.url}?from=a/b#top).")
    assert (preview.name, preview.member_count, preview.club_id) == ("Third floor", 1, None)
    joined = guest.clubs.join(club.url)
    assert (joined.id, joined.role, joined.invite) == (club.id, "member", None)
    assert list(guest.clubs.all()) == guest.me.export().clubs == [joined]

    _, member = owner.club_members.all(club, limit=1)
    assert owner.club_members.update(club, member, role="admin").player == guest.me.get()
    assert guest.clubs.update(club, name="Fourth floor").name == "Fourth floor"
    owner.club_members.delete(club, member)
    assert list(owner.club_bars.all(club)) == [member.player]
    with pytest.raises(ForbiddenError, match="barred"):
        guest.clubs.join(club.invite)
    owner.club_bars.delete(club, member)
    replaced = owner.clubs.replace_invite(club)
    with pytest.raises(NotFoundError):
        guest.clubs.join(club.invite)
    guest.clubs.join(replaced.invite)
    guest.club_members.delete(club, guest.me.get())
    assert owner.clubs.get(club.id).member_count == 1
    owner.clubs.delete(club)
    assert owner.clubs.page().items == []


def test_a_clubs_race_is_announced_and_scores_on_its_points_board(connect, stage):
    ann, ben = stage.guests(2)
    host, member = connect(token=ann.token), connect(token=ben.token)
    club = member.clubs.join(host.clubs.create("Family").invite)
    finished = finished_race(ann, ben, club_id=club.id)
    with member.feed() as feed:
        race = host.races.create(club_id=club)
        event = feed.receive(timeout_s=30)
    assert (event.type, event.race_code, event.club_id) == ("club_race", race.code, race.club_id)
    assert [one.code for one in member.club_races.all(club)] == [race.code, finished["code"]]
    points = member.leaderboards.all(3, "points", period="week", club=club)
    assert [(entry.player.id, entry.value) for entry in points] == [(ann.id, 2), (ben.id, 1)]
    around = host.leaderboards.page(3, "points", club=club, around=member.me.get(), limit=1)
    assert [entry.rank for entry in around.items] == [2]


@both_clients
def test_a_club_or_its_race_whose_answer_is_lost_is_not_made_twice(connect, relay):
    client = connect(relay.url)
    relay.lose_answers = 1
    with pytest.raises(UnreachableError):
        client.clubs.create("Family")
    (club,) = client.clubs.all()
    relay.lose_answers = 1
    with pytest.raises(UnreachableError):
        client.races.create(club_id=club)
    assert len(client.club_races.page(club).items) == 1


def test_a_new_club_is_not_resent_after_a_proxys_error(connect, relay):
    relay.down = True
    with pytest.raises(UnavailableError):
        connect(relay.url).clubs.create("Family")
    assert relay.connections == 1


def test_a_club_is_sent_again_if_no_connection_was_made(connect, closed_url, pauses):
    with pytest.raises(UnreachableError):
        connect(closed_url).clubs.create("Family")
    assert len(pauses) == 6


@both_clients
def test_every_other_change_to_a_club_outlives_a_lost_answer(connect, relay):
    owner, successor = connect(relay.url), connect(relay.url)
    club, first, second = owner.clubs.create("Family"), owner.me.get(), successor.me.get()

    def losing_first_response(call, *arguments, **keywords):
        relay.lose_answers = 1
        answer = call(*arguments, **keywords)
        assert relay.lose_answers == 0
        return answer

    club = losing_first_response(owner.clubs.replace_invite, club)
    assert losing_first_response(successor.clubs.join, club.invite).member_count == 2
    with pytest.raises(ForbiddenError):
        losing_first_response(successor.club_members.update, club, second, role="owner")
    promoted = losing_first_response(owner.club_members.update, club, second, role="owner")
    assert (promoted.player, promoted.role) == (second, "owner")
    losing_first_response(successor.club_members.delete, club, first)
    losing_first_response(successor.club_bars.delete, club, first)
    report = losing_first_response(successor.reports.create, first, "Rude")
    losing_first_response(successor.clubs.delete, club)
    export = successor.me.export()
    assert (export.clubs, export.reports) == ([], [report])


def test_a_banned_player_is_told_so_on_both_transports(client, stage):
    game = client.games.create()
    stage.operate("ban", client.me.get().id)
    with pytest.raises(BannedError) as raised:
        client.clubs.create("Family")
    assert isinstance(raised.value, ForbiddenError)
    with client.socket() as socket, pytest.raises(BannedError):
        socket.move(game, "draw")
    assert client.me.export().banned
