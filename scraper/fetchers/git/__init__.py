"""A repository that git can fetch as a source."""
