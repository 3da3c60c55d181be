"""Finds what has been lost between two outputs of `scripts/list_names.py`."""

from tests.released.schemas import Schemas

EITHER_WAY = "positional or keyword"
BY_NAME = "keyword-only"
GATHERING = {"variadic positional", "variadic keyword"}


def lost_from_names(old, new):
    lost = []
    for name, facts in old.items():
        if name in new:
            lost += _lost_facts(name, facts, new[name])
        else:
            lost.append(f"{name}: is gone")
    return lost


def _lost_facts(name, old, new):
    if "choices" in new and "choices" not in old:
        yield f"{name}: now takes only {new['choices']}"
    for fact, was in old.items():
        now = new.get(fact)
        if fact == "parameters" and now is not None:
            yield from _lost_parameters(name, was, now)
        elif fact == "schema":
            yield from Schemas(was, now).request(name, was, now)
        elif fact == "choices":
            yield from (f"{name}: lost {each!r}" for each in was if now and each not in now)
        elif fact in ("bases", "labels"):
            yield from (f"{name}: lost {each!r}" for each in was if each not in (now or ()))
        elif fact == "needs":
            yield from (f"{name}: now needs {each}" for each in now if each not in was)
        elif now != was:
            yield f"{name}: {fact} was {was} and is {now}"


def _lost_parameters(name, old, new):
    olds, news = _by_name(old), _by_name(new)
    for key, was in olds.items():
        if not (now := news.get(key)):
            yield f"{name}({key}): is gone"
            continue
        if now["kind"] not in (was["kind"], EITHER_WAY):
            yield f"{name}({key}): is now {now['kind']}"
        if "default" in was and was["default"] != now.get("default"):
            yield f"{name}({key}): the default was {was['default']} and is {now.get('default')}"
    kept = [key for key in news if key in olds and key not in GATHERING]
    if kept != [key for key in olds if key in kept]:
        yield f"{name}: its parameters are in another order"
    order = list(news)
    for place, (key, now) in enumerate(news.items()):
        if key in olds or key in GATHERING:
            continue
        if "default" not in now:
            yield f"{name}({key}): is new and has no default"
        # The last field of a base class cannot help coming before those of its subclasses.
        excused = now.get("inherited") and now["kind"] == BY_NAME
        if not excused and any(later in kept for later in order[place:]):
            yield f"{name}({key}): is new and not last"


def _by_name(parameters):
    """No caller sees what `*args` and `**options` are called."""
    return {each["kind" if each["kind"] in GATHERING else "name"]: each for each in parameters}
