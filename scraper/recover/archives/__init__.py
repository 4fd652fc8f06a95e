"""Reads the Gitiles replies that web archives hold. Start at `crawl.py`."""
