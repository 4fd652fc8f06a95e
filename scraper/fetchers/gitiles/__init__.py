"""A repository behind Gitiles as a source."""
