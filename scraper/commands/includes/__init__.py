"""The `includes` command says which source file of a site includes which. Start at `api.py`."""
