from tests.tools.conftest import as_role, tools  # noqa: F401
