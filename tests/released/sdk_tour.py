"""Sends a release's SDK round the whole API, in a process where it hides today's."""

import json
import re

from tests.released.documents import operations
from tests.released.trees import THIS_TREE
from tests.support.stage import solution

SEED = "pizza-night"


def tour(release, host_url, rival_url):
    """Fails unless every route of the release was called. Gives the two players' tokens."""
    arguments = (host_url, rival_url, SEED, *solution(SEED))
    report = json.loads(THIS_TREE.run("play_with_sdk.py", *arguments, first_on_path=release.sdk))
    assert report["sdk"].startswith(str(release.sdk))
    missed = [
        route
        for route in operations(release.read("openapi"))
        if not any(re.fullmatch(re.sub("{.*?}", "[^/]+", route), one) for one in report["requests"])
    ]
    assert not missed, f"play_with_sdk.py does not call {missed}"
    return report["tokens"]
