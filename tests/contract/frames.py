"""Frames for property tests: noise, any JSON, and messages that are nearly or wholly right."""

import json

from hypothesis import strategies as st

# Lone surrogates too: JSON's escapes can carry them.
_text = st.text(st.characters(exclude_categories=()), max_size=20)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | _text,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_text, inner, max_size=3),
    max_leaves=6,
)
_ids = {"id": st.integers() | st.text(max_size=8)}
_subject = {"game_id": st.just("k3v9x2m7qd4h8tb") | st.text(max_size=15)}
_move = {
    "move": st.sampled_from(["draw", "DRAW", " undo", "6H+7S", "10h 3c", "k♦"]),
    "version": st.integers(0, 2**31 - 1),
}
messages = st.one_of(
    st.fixed_dictionaries({"type": st.just("move"), **_subject, **_move}, optional=_ids),
    st.fixed_dictionaries({"type": st.sampled_from(["ping", "hello"])}, optional=_ids),
    st.fixed_dictionaries(
        {"type": st.sampled_from(["watch", "unwatch"])},
        optional={
            **_ids,
            **_subject,
            "race_code": st.just("k7m2qx4p") | st.text(max_size=8),
            "tables": st.booleans(),
            "events": st.booleans(),
        },
    ),
)
_names = st.sampled_from(["type", "id", "token", "game_id", "race_code", "move", "version"]) | _text
_damaged = st.builds(lambda good, name, value: good | {name: value}, messages, _names, values)
frames = st.one_of(
    st.text(),
    st.binary(),
    st.builds(json.dumps, values | messages | _damaged),
    st.builds(json.dumps, _damaged).map(str.encode),
    st.builds(lambda text, end: text[:end], messages.map(json.dumps), st.integers(0, 60)),
    st.integers(1, 8000).map(lambda depth: '{"id":' + "[" * depth + "]" * depth + "}"),
)
