"""Makes two things from a site's downloaded `files/`, which is called deriving the site.

`normalized/` is a copy without noise such as build dates. `data/` has datasets of the declarations, includes,
pages and graphs. Start with `Deriver` in `deriver.py`. It runs the functions of `tasks.py` in the processes
of `workers.py`.
"""
