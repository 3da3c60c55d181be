"""The names of players who have not given one."""

from random import Random

DELETED_NAME = "Deleted player"

_MOODS = (
    "Amber", "Bold", "Brisk", "Calm", "Clever", "Copper", "Dusky", "Eager", "Gentle", "Gilded",
    "Jade", "Jolly", "Keen", "Lucky", "Merry", "Nimble", "Patient", "Quiet", "Sandy", "Sly",
    "Steady", "Sunny", "Swift", "Wise",
)  # fmt: skip
_ANIMALS = (
    "Camel", "Caracal", "Cat", "Cobra", "Crane", "Egret", "Falcon", "Fennec", "Gazelle", "Gecko",
    "Heron", "Hippo", "Hoopoe", "Ibex", "Ibis", "Jackal", "Jerboa", "Kite", "Lion", "Oryx",
    "Owl", "Pelican", "Scarab", "Sphinx",
)  # fmt: skip


def friendly_name(random: Random) -> str:
    return f"{random.choice(_MOODS)} {random.choice(_ANIMALS)}"
