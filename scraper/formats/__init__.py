"""Gitiles' replies, patches and streams: what both the fetchers and `recover` read."""
