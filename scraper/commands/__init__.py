"""One thin module a command: the Python API."""
