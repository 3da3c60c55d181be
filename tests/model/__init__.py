import pytest

pytest.register_assert_rewrite("tests.model.audit", "tests.model.club", "tests.model.witness")
