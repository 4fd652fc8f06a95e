import pytest

from tests.support.tools import program

COMPILERS = {"gcc": ("gcc", "g++"), "clang": ("clang", "clang++")}


@pytest.fixture(params=COMPILERS)
def each_compiler(request, monkeypatch):
    """Run a test once with GCC and once with Clang."""
    for variable, name in zip(("CC", "CXX"), COMPILERS[request.param], strict=True):
        monkeypatch.setenv(variable, program(name))


@pytest.fixture
def compiler():
    """Skip a test where the machine's own C and C++ compilers are absent."""
    program("cc")
    program("c++")


@pytest.fixture
def sides(tmp_path):
    """Give a function that writes two folders of headers from texts by their paths, and returns them."""

    def written(old, new):
        for side, files in (("old", old), ("new", new)):
            for path, text in files.items():
                (tmp_path / side / path).parent.mkdir(parents=True, exist_ok=True)
                (tmp_path / side / path).write_text(f"{text}\n")
        return tmp_path / "old", tmp_path / "new"

    return written
