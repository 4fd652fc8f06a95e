import pytest

from scraper.commands.recover.api import recover_captures


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    """So that no `config.yaml` or fetched release of the checkout is seen."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def recover(tmp_path):
    """`recover(capture, ...)`: the result of recovering these bytes, with the files in `./into`."""

    def recovered(*captures, **options):
        names = [f"capture-{number}" for number in range(len(captures))]
        for name, capture in zip(names, captures, strict=True):
            (tmp_path / name).write_bytes(capture)
        return recover_captures(names, **({} if "release" in options else {"into": "into"}) | options)

    return recovered
