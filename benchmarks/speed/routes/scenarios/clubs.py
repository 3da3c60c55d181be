"""A club's pages and its owner's tools. On the filled history the club is nearly full."""


def club(world):
    owner, guest = world.player(), world.guest()
    new = yield owner.call("POST /clubs", name="Lunch")
    club = {"club_id": world.club_id or new["id"]}
    member = {**club, "player_id": guest.id}
    yield owner.call("GET /me/clubs")
    yield owner.call("PATCH /clubs/{club_id}", name="Supper", **club)
    yield owner.call("POST /clubs/{club_id}/invite", **club)
    invite = (yield owner.call("GET /clubs/{club_id}", **club))["invite"]
    yield guest.call("GET /club-invitations/{invite}", invite=invite)
    yield guest.call("POST /clubs/join", invite=invite)
    yield guest.call("GET /clubs/{club_id}/members", **club)
    yield guest.call("GET /clubs/{club_id}/races", **club)
    points = {"passes": 3, "board": "points", "club": club["club_id"]}
    yield guest.call("GET /leaderboards/{passes}", **points).noted("a club's points")
    race = yield owner.call("POST /races", **club).noted("in a club")
    owner.do("POST /races/{code}/leave", code=race["code"])
    yield owner.call("PATCH /clubs/{club_id}/members/{player_id}", role="admin", **member)
    yield owner.call("DELETE /clubs/{club_id}/members/{player_id}", **member)
    yield owner.call("GET /clubs/{club_id}/bars", **club)
    yield owner.call("DELETE /clubs/{club_id}/bars/{player_id}", **member)
    yield owner.call("DELETE /clubs/{club_id}", club_id=new["id"])
