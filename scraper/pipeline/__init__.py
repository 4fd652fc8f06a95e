"""A release's way to the disk: choose, transfer, derive, publish."""
