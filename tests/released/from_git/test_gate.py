"""What release 1.0 would get wrong is held back until its last worker has gone."""

from tests.hosting.client import operate
from tests.released.from_git.replica import replica_of
from tests.released.from_git.services import signed_up, todays_serve, visiting
from tests.released.releases import Release
from tests.support.serve import wait_until
from tests.support.stores import shared_redis_url

NEW_FORMS = [{"format": "party"}, {"locked": True}, {"rated": False}, {"open_tables": True}]


def test_new_kinds_of_race_and_events_wait_for_the_last_old_worker():
    with replica_of(Release("1.0")) as old:
        stores = {"database_url": old.database_url, "redis_url": shared_redis_url()}
        with todays_serve(**stores) as new, visiting(new) as visitor:
            ann = signed_up(visitor, "Ann")
            plain = ann.post("/races", 201)
            refusals = [
                *(ann.post("/races", "unavailable", **form) for form in NEW_FORMS),
                ann.change(plain, "unavailable", locked=True),
                ann.get("/me/events", "unavailable"),
                ann.post("/clubs", "unavailable", name="Ours"),
                ann.post("/me/tokens", "unavailable", scopes=["read"]),
            ]
            for command in (("players", "ban", ann.id), ("races", "cancel", plain["code"])):
                assert "1.0" in operate(*command, **stores).output
            assert all("1.0" in refusal["detail"] for refusal in refusals)
            assert len(ann.get("/me/races")["items"]) == 1

            old.service.stop()
            wait_until(lambda: ann.request("GET", "/me/events").is_success)
            ann.post("/clubs", 201, name="Ours")
            for form in NEW_FORMS:
                assert ann.post("/races", 201, **form).items() >= form.items()
