from tests.fetchers.conftest import origin, server  # noqa: F401
