"""Judges what each difference between two declarations does to the code that uses them.

Each module has the rules for one subject, with each rule's id, level and explanation beside its check. The
rules see only typed declarations, through the `Sides` and `Pair` of `sides.py`.
"""
