import pytest

from pyramid_client import BannedError, ForbiddenError, KeyReusedError, NotFoundError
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
    club = client.clubs.create("Family")
    assert (relay.lose_answers, list(client.clubs.all())) == (0, [club])
    relay.lose_answers = 1
    race = client.races.create(club_id=club)
    assert [each.code for each in client.club_races.all(club)] == [race.code]
    assert client.clubs.create("Family").id != club.id


def test_a_callers_own_key_repeats_a_create_and_fits_no_other(client):
    key = "message №7"
    club = client.clubs.create("Family", idempotency_key=key)
    assert client.clubs.create("Family", idempotency_key=key) == club
    with pytest.raises(KeyReusedError):
        client.clubs.create("Office", idempotency_key=key)


def test_a_clubs_race_is_unrated_unless_asked_and_scores_as_the_owner_chose(connect):
    owner, member = connect(), connect()
    club = member.clubs.join(owner.clubs.create("Family", scoring_hosts="owner").invite)
    race = member.races.create(club_id=club)
    assert (race.rated, race.gives_club_points) == (False, False)
    owner.clubs.update(club, scoring_hosts="members")
    race = member.races.create(club_id=club, rated=True)
    assert (race.rated, race.gives_club_points) == (True, True)


def test_a_private_player_equals_their_entry_in_a_club(client):
    me = client.me.update(private=True)
    (member,) = client.club_members.all(client.clubs.create("Family"))
    assert (me.private, member.player) == (True, me)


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
