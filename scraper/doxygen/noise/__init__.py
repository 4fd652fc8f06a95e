"""The noise rules. They work on bytes, since all other bytes must survive."""
