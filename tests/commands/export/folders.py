"""What an export left on disk."""


def contents(folder):
    """By path, without the export's own record."""
    files = (
        file
        for file in sorted(folder.rglob("*"))
        if file.is_file() and not file.name.endswith("-export.json")
    )
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}
