"""The `normalize` command removes Doxygen's and Graphviz's noise from any input. Start at `api.py`."""
