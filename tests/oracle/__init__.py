"""What statistics, ratings, series and boards should be, worked out in the plainest way.

The model tests and the fault suite each describe what happened as `Facts`, and compare the
service's answers with these. Nothing here may import the service: a shared mistake would hide.

| A new rule about                    | Goes in                                   |
|-------------------------------------|-------------------------------------------|
| Which games count at all            | `Game.counts` in `facts.py`               |
| Which game is first on its seed     | `attempts.py`                             |
| A race's order, or what it is worth | `Race.standings`; `ratings.py`            |
| Who won a race                      | `Race.winner_id`                          |
| Points, or the rounds of a series   | `series.py`                               |
| A figure of one player              | `statistics.py`                           |
| A board, or who is listed on it     | `CLAIMS`, or `AUDIENCES`, in `boards.py`  |
"""
