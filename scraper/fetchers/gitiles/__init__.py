"""Reads a repository through the web interface of Gitiles.

Start with `client.py`, which implements `Repository`. It has `routes.py` download files, in the order that
`plan.py` chooses and through the requests of `views.py`. Every request goes through `endpoint.py`.
`odd_modes.py` checks the trees that Gitiles does not list exactly.
"""
