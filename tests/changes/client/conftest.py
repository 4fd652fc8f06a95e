from tests.changes.compiling.conftest import each_compiler, sides  # noqa: F401
