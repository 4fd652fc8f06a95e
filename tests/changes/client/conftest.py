from tests.changes.compiling.conftest import compiler, each_compiler, sides  # noqa: F401
