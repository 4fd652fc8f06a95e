"""python plain_markdown.py FILES INTO LIST: html-to-markdown on each page that the file LIST names."""

import sys
from pathlib import Path

from html_to_markdown import convert

files, into, listed = map(Path, sys.argv[1:])
for page in listed.read_text().splitlines():
    target = (into / page).with_suffix(".md")
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_text(convert((files / page).read_text(errors="replace")).content)
