"""Every route and socket message, as each kind of caller, against one table of who may do what."""

from typing import NamedTuple

import pytest

from tests.contract.documents import ASYNCAPI, OPERATIONS
from tests.support.app import App
from tests.support.authenticator import SITE, Authenticator, add_passkey
from tests.support.guest import Guest, finished_race
from tests.support.stage import staged

CALLERS = [
    "nobody",
    "stranger",
    "member",
    "admin",
    "owner",
    "removed",
    "banned",
    "read",
    "play",
    "manage",
]
"""The last four are the club's owner: banned, or on a token with that scope."""

# . works    ! unauthorized    ? not_found    F forbidden    B banned    R barred
# r, p, m, o: forbidden for want of that scope
TABLE = """
                        nobody stranger member admin owner removed banned read play manage
create_player             .       .       .      .     .      .      .     .    .     .
check_device_link         .       .       .      .     .      .      .     .    .     .
use_device_link           .       .       .      .     .      .      .     .    .     .
get_me                    !       .       .      .     .      .      .     .    .     .
update_me                 !       .       .      .     .      .      B     m    m     .
delete_me                 !       .       .      .     .      .      .     m    m     .
get_stats                 !       .       .      .     .      .      .     .    .     .
list_games                !       .       .      .     .      .      .     .    .     .
list_skill                !       .       .      .     .      .      .     .    .     .
list_slips                !       .       .      .     .      .      .     .    .     .
list_dailies              !       .       .      .     .      .      .     .    .     .
list_races                !       .       .      .     .      .      .     .    .     .
export_me                 !       .       .      .     .      .      .     m    m     .
list_tokens               !       .       .      .     .      .      .     m    m     .
create_token              !       .       .      .     .      .      B     m    m     .
delete_token              !       .       .      .     .      .      .     m    m     .
delete_token_family       !       .       .      .     .      .      .     m    m     .
get_app_request           !       .       .      .     .      .      .     m    m     .
approve_app               !       .       .      .     .      .      B     m    m     .
deny_app                  !       .       .      .     .      .      .     m    m     .
begin_passkey             !       .       .      .     .      .      B     m    m     .
create_passkey            !       .       .      .     .      .      B     m    m     .
list_passkeys             !       .       .      .     .      .      .     m    m     .
delete_passkey            !       .       .      .     .      .      .     m    m     .
begin_passkey_use         .       .       .      .     .      .      .     .    .     .
use_passkey               .       .       .      .     .      .      .     .    .     .
create_device_link        !       .       .      .     .      .      B     m    m     .
create_game               !       .       .      .     .      .      B     p    .     .
import_game               !       .       .      .     .      .      B     p    .     .
get_game                  !       .       .      .     .      .      .     .    .     .
get_game/theirs           !       ?       ?      ?     ?      ?      ?     ?    ?     ?
play_move                 !       .       .      .     .      .      B     p    .     .
play_move/theirs          !       ?       ?      ?     ?      ?      B     p    ?     ?
resign_game               !       .       .      .     .      .      .     p    .     .
get_hint                  !       .       .      .     .      .      B     p    .     .
get_replay                .       .       .      .     .      .      .     .    .     .
get_review                .       .       .      .     .      .      .     .    .     .
get_analysis              .       .       .      .     .      .      .     .    .     .
get_deal                  .       .       .      .     .      .      .     .    .     .
get_fair_deals            .       .       .      .     .      .      .     .    .     .
get_daily                 .       .       .      .     .      .      .     .    .     .
create_race               !       .       .      .     .      .      B     p    .     .
create_race/club          !       ?       .      .     .      ?      B     p    .     .
quick_race                !       .       .      .     .      .      B     p    .     .
get_activity              .       .       .      .     .      .      .     .    .     .
list_listed_races         .       .       .      .     .      .      .     .    .     .
get_race                  .       .       .      .     .      .      .     .    .     .
join_race                 !       .       .      .     .      .      B     p    .     .
join_race/club            !       F       .      .     .      F      B     p    .     .
leave_race                !       .       .      .     .      .      .     p    .     .
set_ready                 !       .       .      .     .      .      B     p    .     .
start_race                !       .       .      .     .      .      B     p    .     .
close_race                !       .       .      .     .      .      .     p    .     .
rematch_race              !       .       .      .     .      .      B     p    .     .
rematch_race/club         !       F       .      .     .      F      B     p    .     .
get_tables                .       .       .      .     .      .      .     .    .     .
get_series                .       .       .      .     .      .      .     .    .     .
update_race               !       .       .      .     .      .      B     p    .     .
remove_player             !       .       .      .     .      .      B     p    .     .
list_bars                 !       .       .      .     .      .      .     .    .     .
lift_bar                  !       .       .      .     .      .      B     p    .     .
next_round                !       .       .      .     .      .      B     p    .     .
close_series              !       .       .      .     .      .      .     p    .     .
list_events               !       .       .      .     .      .      .     .    .     .
list_invitations          !       .       .      .     .      .      .     .    .     .
invite_player             !       .       .      .     .      .      B     p    .     .
decline_invitation        !       .       .      .     .      .      .     p    .     .
list_friends              !       .       .      .     .      .      .     .    .     .
list_bots                 .       .       .      .     .      .      .     .    .     .
list_blocks               !       .       .      .     .      .      .     .    .     .
block_player              !       .       .      .     .      .      B     m    m     .
unblock_player            !       .       .      .     .      .      B     m    m     .
create_club               !       .       .      .     .      .      B     m    m     .
list_clubs                !       .       .      .     .      .      .     .    .     .
get_club_invitation       .       .       .      .     .      R      ?     .    .     .
join_club                 !       .       .      .     .      R      B     m    m     .
get_club                  !       ?       .      .     .      ?      .     .    .     .
update_club               !       ?       F      .     .      ?      B     m    m     .
close_club                !       ?       F      F     .      ?      B     m    m     .
replace_invite            !       ?       F      .     .      ?      B     m    m     .
list_members              !       ?       .      .     .      ?      .     .    .     .
update_member             !       ?       F      F     .      ?      B     m    m     .
remove_member             !       ?       F      .     .      ?      B     m    m     .
remove_member/self        !       ?       .      .     .      ?      .     m    m     .
list_club_bars            !       ?       F      .     .      ?      .     .    .     .
lift_club_bar             !       ?       F      .     .      ?      B     m    m     .
list_club_races           !       ?       .      .     .      ?      .     .    .     .
get_leaderboard           .       .       .      .     .      .      .     .    .     .
get_leaderboard/club      ?       ?       .      .     .      ?      .     .    .     .
get_leaderboard/points    ?       ?       .      .     .      ?      .     .    .     .
get_profile               .       .       .      .     .      .      .     .    .     .
create_report             !       .       .      .     .      .      B     m    m     .
get_race_picture          .       .       .      .     .      .      .     .    .     .
get_game_picture          .       .       .      .     .      .      .     .    .     .
get_deal_picture          .       .       .      .     .      .      .     .    .     .
use_operator_link         .       .       .      .     .      .      .     .    .     .
admin_get_status          !       o       o      o     o      o      o     o    o     o
admin_get_me              !       o       o      o     o      o      o     o    o     o
admin_sign_out            !       o       o      o     o      o      o     o    o     o
admin_list_reports        !       o       o      o     o      o      o     o    o     o
admin_list_suspects       !       o       o      o     o      o      o     o    o     o
admin_get_game            !       o       o      o     o      o      o     o    o     o
admin_find_players        !       o       o      o     o      o      o     o    o     o
admin_get_player          !       o       o      o     o      o      o     o    o     o
admin_find_clubs          !       o       o      o     o      o      o     o    o     o
admin_get_club            !       o       o      o     o      o      o     o    o     o
admin_list_actions        !       o       o      o     o      o      o     o    o     o
admin_act                 !       o       o      o     o      o      o     o    o     o
admin_undo                !       o       o      o     o      o      o     o    o     o
hello                     .       .       .      .     .      .      .     .    .     .
ping                      .       .       .      .     .      .      .     .    .     .
watch/race                .       .       .      .     .      .      .     .    .     .
watch/tables              .       .       .      .     .      .      .     .    .     .
watch/game                !       .       .      .     .      .      .     .    .     .
watch/theirs              !       ?       ?      ?     ?      ?      ?     ?    ?     ?
watch/events              !       .       .      .     .      .      .     .    .     .
unwatch                   .       .       .      .     .      .      .     .    .     .
move                      !       .       .      .     .      .      B     p    .     .
move/theirs               !       ?       ?      ?     ?      ?      B     p    ?     ?
deal                      !       .       .      .     .      .      B     p    .     .
"""
ROWS = {name: signs for name, *signs in map(str.split, TABLE.strip().splitlines()[1:])}
SIGNS = {"unauthorized": "!", "not_found": "?", "forbidden": "F", "banned": "B", "barred": "R"}
MESSAGES = {
    message["$ref"].rpartition("/")[2]
    for operation in ASYNCAPI["operations"].values()
    if operation["action"] == "receive"
    for message in operation["messages"]
}


class Call(NamedTuple):
    path: dict
    fields: dict | None
    """The body, query or message; None for the document's example of a body."""


class World:
    """One caller's things. Each call is made ready while they can still do anything."""

    def __init__(self, stage, caller):
        self.stage, self.caller = stage, caller
        self.me, self.other, self.founder = stage.guests(3)
        self.other.patch("/me", invites="anyone")
        self.club = None

    def in_club(self):
        me, owns = self.me, self.caller not in ("nobody", "stranger", "member", "admin", "removed")
        self.owner = me if owns else self.founder
        self.club = self.owner.post("/clubs", 201, name="Ours")
        self.members = f"/clubs/{self.club['id']}/members"
        for one in (self.other, self.founder, *[me] * (self.caller not in ("nobody", "stranger"))):
            one.post("/clubs/join", invite=self.club["invite"])
        if self.caller == "admin":
            self.owner.patch(f"{self.members}/{me.id}", role="admin")
        if self.caller == "removed":
            self.owner.delete(f"{self.members}/{me.id}")
        return self.club["id"]

    def prepare(self, row):
        """Answers the call, and leaves the caller's standing to `as_caller`."""
        me, other, name = self.me, self.other, row.partition("/")[0]
        club_id, variant = self.in_club(), row.partition("/")[2]
        wanted = {each["name"] for each in OPERATIONS.get(name, {}).get("parameters", ())}
        path = {"passes": "3", "seed": "1", "player_id": other.id, "club_id": club_id}
        path |= {"invite": self.club["invite"], "number": 1}
        if "game_id" in wanted or name in ("watch", "move"):
            game = (other if variant == "theirs" else me).deal(seed="pizza night")
            if name in ("get_replay", "get_review", "get_analysis", "get_game_picture"):
                me.resign(game)
            path["game_id"] = game["id"]
        if "code" in wanted or name in ("watch", "unwatch"):
            path["code"] = self._race(name, club_id if variant == "club" else None)["code"]
        if "user_code" in wanted:
            path["user_code"] = App(self.stage).codes["user_code"]
        if name == "delete_passkey":
            path["passkey_id"] = add_passkey(me, me.id)[1]["id"]
        if "token_id" in wanted:
            path["token_id"] = me.post("/me/tokens", 201)["id"]
        if name == "unblock_player":
            me.put(f"/me/blocks/{other.id}")
        if name == "lift_club_bar":
            self.owner.delete(f"{self.members}/{other.id}")
        if variant == "self":
            path["player_id"] = me.id
        return Call(path, self._fields(row, path))

    def _race(self, name, club_id):
        seed = None if name == "next_round" else "1"
        if name == "rematch_race":
            return finished_race(self.other, self.founder, seed=seed, club_id=club_id)
        if name == "next_round":
            return finished_race(self.me, self.other, seed="1", format="party")
        if name == "join_race":
            return self.other.post("/races", 201, seed=seed, club_id=club_id)
        race = self.me.post("/races", 201, seed=seed, open_tables=True)
        if name == "lift_bar":
            self.me.remove(race, self.other)
        return race

    def _fields(self, row, path):
        if "device_link" in row:
            link = self.other.post("/me/device-links", 201)["link"]
            return {} if row.startswith("create") else {"link": link}
        if row == "use_operator_link":
            return {"link": self.stage.operator_link()}
        if row == "create_passkey":
            return Authenticator(self.me.id, SITE).create(self.me.post("/me/passkeys/challenge"))
        if row == "use_passkey":
            device, _ = add_passkey(self.other, self.other.id)
            return device.sign(self.other.post("/passkeys/challenge"))
        move = {"game_id": path.get("game_id"), "move": "draw", "version": 0}
        return {
            "create_race": {"seed": "1"},
            "create_race/club": {"seed": "1", "club_id": path["club_id"]},
            "invite_player": {"player_id": self.other.id},
            "join_club": {"invite": path["invite"]},
            "create_report": {"player_id": self.other.id, "complaint": "Rude"},
            "get_fair_deals": {"limit": 1},
            "get_leaderboard/club": {"club": path["club_id"]},
            "get_leaderboard/points": {"club": path["club_id"], "board": "points"},
            "watch/race": {"race_code": path.get("code")},
            "watch/tables": {"race_code": path.get("code"), "tables": True},
            "watch/game": {"game_id": path.get("game_id")},
            "watch/theirs": {"game_id": path.get("game_id")},
            "watch/events": {"events": True},
            "unwatch": {"race_code": path.get("code")},
            "deal": {"seed": "1"},
            "move": move,
            "move/theirs": move,
        }.get(row)

    def as_caller(self):
        token = None if self.caller == "nobody" else self.me.token
        if self.caller in ("read", "play", "manage"):
            token = self.me.post("/me/tokens", 201, scopes=[self.caller])["token"]
        if self.caller == "banned":
            # Not by the command, which would also take away the lobby that the call is about.
            self.stage.sql("UPDATE players SET banned = true WHERE id = $1", self.me.id)
        return Guest(self.stage, self.me.worker, token)


def outcome(guest, name, call):
    if name in MESSAGES:
        with guest.socket(hello=name != "hello") as socket:
            fields = {"token": guest.token} if name == "hello" else call.fields or {}
            return sign_of(socket.ask(name, **fields).get("error"))
    operation = OPERATIONS[name]
    body = operation.get("requestBody", {}).get("content", {}).get("application/json", {})
    sent = {"json": call.fields or body["example"]} if body else {"params": call.fields}
    path = operation["path"].removeprefix("/api/v1").format(**call.path)
    answer = guest.request(operation["method"], path, **sent)
    if answer.is_error:
        assert str(answer.status_code) in operation["responses"]
    return sign_of(answer.is_error and answer.json())


def sign_of(problem):
    if not problem:
        return "."
    if problem["code"] == "forbidden" and " scope" in problem["detail"]:
        return problem["detail"].split("`")[1][0]
    return SIGNS.get(problem["code"], problem["detail"])


@pytest.fixture(scope="module")
def stage():
    with staged(public_url=SITE) as stage:
        yield stage


def test_the_table_has_every_route_and_message():
    assert {row.partition("/")[0] for row in ROWS} == OPERATIONS.keys() | MESSAGES


def test_the_table_closes_every_route_under_admin_to_all_its_callers():
    names = [name for name, route in OPERATIONS.items() if "/admin" in route["path"]]
    assert {sign for name in names for sign in ROWS[name]} == {"!", "o"}


@pytest.mark.marathon
@pytest.mark.parametrize("row", ROWS)
def test_each_caller_may_do_just_what_the_table_says(stage, row):
    found = []
    for caller in CALLERS:
        world = World(stage, caller)
        call = world.prepare(row)
        found.append(outcome(world.as_caller(), row.partition("/")[0], call))
    assert dict(zip(CALLERS, found, strict=True)) == dict(zip(CALLERS, ROWS[row], strict=True))
