from tests.doxygen.noise.conftest import built, derived, two_builds  # noqa: F401
