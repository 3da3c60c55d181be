"""Prints a club's weekly points and a member's record: `python standings.py URL CLUB [MEMBER]`.

Set PYRAMID_TOKEN to a member's `read` token, as `pyramid-play token create` prints it.
"""

import os
import sys

from pyramid_client import Client, NotFoundError

url, club_name, member_name = sys.argv[1], sys.argv[2], "".join(sys.argv[3:4])

with Client(url, os.environ["PYRAMID_TOKEN"]) as client:
    club = next((club for club in client.clubs.all() if club_name in (club.id, club.name)), None)
    if club is None:
        sys.exit(f"The token's player is in no club called {club_name}")
    board = client.leaderboards.page(3, "points", period="week", club=club, limit=10)
    print(f"This week in {club.name}" if board.items else f"No points yet in {club.name}")
    # Players choose their names: before posting one to a chat, escape markup and mentions.
    for entry in board.items:
        print(f"{entry.rank}. {entry.player.name}: {entry.value}")

    # Names are not unique, so this prints every member with that name.
    for member in client.club_members.all(club, limit=200) if member_name else ():
        if member_name not in (member.player.id, member.player.name):
            continue
        try:
            record = client.profiles.get(member).modes[3]
        except NotFoundError:  # The operator has hidden them.
            continue
        places = "".join(f", #{entry.rank} on {entry.board}" for entry in record.entries)
        rating = f"{record.rating or 'nothing yet'}{' (provisional)' * record.provisional}"
        print(f"{member.player.name} is rated {rating}{places}")
