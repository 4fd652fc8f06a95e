"""Opening a release, a folder or a raw diff as a `Site`, and comparing two."""
