import pytest

from tests.hosting.client import Guest, operate
from tests.support.serve import Serve
from tests.support.stores import fresh_database, sql


@pytest.fixture(scope="module")
def stores(redis_url):
    with fresh_database() as database_url:
        yield {"database_url": database_url, "redis_url": redis_url}


@pytest.fixture(scope="module")
def service(stores):
    with Serve(**stores, rate_limits="off", deal_stock=0, ranks_cached_from=0) as service:
        yield service


def winner(service, name):
    guest = Guest(service.url, name)
    guest.win()
    assert name in guest.board()
    return guest


def test_a_hidden_player_leaves_the_boards_and_comes_back_unhidden(service, stores):
    guest = winner(service, "Hermit")
    assert "Hermit" in operate("players", "hide", guest.id, **stores).output
    assert "Hermit" not in guest.board(players="all")
    operate("players", "unhide", f" {guest.id}\n", **stores)
    assert "Hermit" in guest.board()


def test_a_renamed_player_shows_under_the_new_name(service, stores):
    guest = winner(service, "Rude")
    assert operate("players", "rename", guest.id, "[b]Zoë'; --", **stores).exit_code == 0
    assert guest.get("/me")["name"] == "[b]Zoë'; --"
    assert "[b]Zoë'; --" in guest.board()


@pytest.mark.parametrize("name", ["", "x" * 33, "bell\a", "\u202eeman"])
def test_the_operator_is_held_to_the_rules_for_names(service, stores, name):
    guest = Guest(service.url, "Plain")
    result = operate("players", "rename", guest.id, name, **stores)
    assert result.exit_code == 1
    assert "name" in result.output
    assert guest.get("/me")["name"] == "Plain"


def test_a_marked_bot_moves_to_the_bots_board(service, stores):
    guest = winner(service, "Robot")
    operate("players", "mark-bot", guest.id, **stores)
    assert "Robot" not in guest.board()
    assert guest.board(players="bots") == ["Robot"]


def test_players_are_found_by_part_of_a_name_in_any_case(service, stores):
    guest = Guest(service.url, "100% Findable")
    assert operate("players", "find", "% find", **stores).output == (
        f"{guest.id}\tperson\t100% Findable\n"
    )
    assert operate("players", "find", "nobody at all", **stores).exit_code == 1


@pytest.mark.parametrize("command", ["hide", "unhide", "mark-bot"])
def test_an_unknown_player_is_named_as_such(stores, command):
    result = operate("players", command, "Amber Ibis", **stores)
    assert result.exit_code == 1
    assert "no player with this id" in result.output


def test_a_rebuild_brings_back_lost_entries(service, stores):
    guest = winner(service, "Phoenix")
    before = guest.board(players="all")
    sql(stores["database_url"], "DELETE FROM board_entries")
    assert guest.board(players="all") == []
    assert operate("leaderboards", "rebuild", **stores).exit_code == 0
    assert guest.board(players="all") == before


@pytest.mark.parametrize("command", [["backup", "-"], ["players", "find", "a"]])
def test_a_mistyped_data_folder_is_refused_and_not_created(tmp_path, command):
    result = operate(*command, "--data-dir", tmp_path / "typo")
    assert result.exit_code == 1
    assert "There is no data in" in result.output
    assert not (tmp_path / "typo").exists()
