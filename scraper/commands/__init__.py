"""Holds the Python API: a module or folder for each command, with all that only that command needs.

Start at the command's module, such as `fetch.py`, or at `api.py` in its folder. Each function of the API
takes three common arguments: `config` is the configuration file, `project` names one of its projects, and
`output` replaces its output folder. `jobs` is the number of worker processes.
"""
