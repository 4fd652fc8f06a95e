"""The steps of `recover`, from its inputs to files in their places."""
