import pytest

pytest.register_assert_rewrite("tests.model.audit", "tests.model.town", "tests.model.witness")
