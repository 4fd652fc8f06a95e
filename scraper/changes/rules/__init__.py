"""The rules that give each change its level. `table` lists them all; the other modules judge symbols."""
