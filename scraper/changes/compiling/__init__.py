"""Has a compiler prove the verdicts, for `diff --compile`. Start at `check.py`.

Ordinary uses are written for each public declaration of the old side (`uses.py`), and compiled against the
headers of both sides (`headers.py`). `verdicts.py` then corrects the rules' changes by the results.
"""
