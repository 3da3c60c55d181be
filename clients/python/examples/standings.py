"""A chat bot's two answers: `python standings.py URL CLUB [MEMBER]`. Its chat is `print`.

Set PYRAMID_TOKEN to a member's `read` token, as `pyramid-play token create` prints it.
"""

import os
import sys

from pyramid_client import Client, NotFoundError

url, club_name, member_name = sys.argv[1], sys.argv[2], "".join(sys.argv[3:4])

with Client(url, os.environ["PYRAMID_TOKEN"]) as client:
    club = next((one for one in client.clubs.all() if club_name in (one.id, one.name)), None)
    if club is None:
        sys.exit(f"The token's player is in no club called {club_name}")
    board = client.leaderboards.page(3, "points", period="week", club=club, limit=10)
    print(f"This week in {club.name}" if board.items else f"No points yet in {club.name}")
    # Names are anyone's text: escape them for your chat's markup, and turn its mentions off.
    for entry in board.items:
        print(f"{entry.rank}. {entry.player.name}: {entry.value}")

    # Names are not unique either, so this answers for each member who has it.
    for member in client.club_members.all(club, limit=200) if member_name else ():
        if member_name not in (member.player.id, member.player.name):
            continue
        try:
            record = client.profiles.get(member).modes[3]
        except NotFoundError:  # The operator has hidden them.
            continue
        places = "".join(f", #{entry.rank} on {entry.board}" for entry in record.entries)
        print(f"{member.player.name} is rated {record.rating or 'nothing yet'}{places}")
