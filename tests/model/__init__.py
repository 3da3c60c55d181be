import pytest

pytest.register_assert_rewrite(
    "tests.model.audit",
    "tests.model.evenings",
    "tests.model.promises",
    "tests.model.rooms",
    "tests.model.town",
    "tests.model.witness",
)
