"""One module for each kind of capture, with `recognises(capture)` and `read(capture)`.

Recognising must be quick, since `normalize` asks it of any file: libraries are imported only to read.
"""
