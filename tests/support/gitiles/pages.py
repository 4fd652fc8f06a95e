"""File, blame and error pages, in Gitiles' markup."""

import base64
import html
import re
from urllib.parse import quote

from tests.support.gitiles.repository import is_binary


def _escaped(text):
    return html.escape(text).replace("&#x27;", "&#39;").replace("\0", "&#0;")


def page(body, crumbs=()):
    trail = '<span class="Breadcrumbs-sep">/</span>'.join(
        f'<a class="Breadcrumbs-crumb" href="/">{_escaped(crumb)}</a>' for crumb in crumbs
    )
    return (
        '<!DOCTYPE html><html lang="en"><head><meta charset="utf-8"><title>Gitiles</title></head>'
        '<body class="Site"><header class="Site-header"><div class="Header-title">Gitiles</div></header>'
        f'<div class="Site-content"><div class="Container"><div class="Breadcrumbs">{trail}</div>'
        f"{body}</div></div>"
        '<footer class="Site-footer">Powered by Gitiles</footer></body></html>'
    ).encode()


def symlink(target):
    return f'<div class="symlink-detail">Symbolic link to <a href="/">{_escaped(target.decode())}</a></div>'


def submodule(commit):
    return f'<div class="gitlink-detail">Submodule link to {commit}</div>'


def file(root, commit, path, blob, content, regions=None):
    """The body of a file's page or, given its regions, of its blame page."""
    links = " ".join(
        f'[<a href="{root}/{view}/{commit}/{quote(path)}">{word}</a>]'
        for view, word in (("+", "file"), ("+log", "log"), ("+blame", "blame"))
    )
    head = f'<div class="u-sha1 u-monospace BlobSha1">blob: {blob} {links}</div>'
    if (
        is_binary(content[:8192].removesuffix(b"\r"))
        or content.count(b"\n") >= 50_000
        or len(content) >= 10 * 2**20
    ):
        image = f'<img src="data:image/png;base64,{base64.b64encode(content).decode()}"/>'
        notices = [image if path.endswith(".png") else f"{len(content)}-byte binary file"]
        notices += ["No blame information available"] * (regions is not None)
        return head + "".join(f'<div class="FileContents-binary">{notice}</div>' for notice in notices)
    try:
        text = content.decode()
    except UnicodeDecodeError:
        text = content.decode("latin-1")
    cells = [
        "".join(f'<span class="pln">{_escaped(run)}</span>' for run in re.findall(r"\s+|\S+", line))
        for line in text.removesuffix("\n").split("\n")
    ]
    return head + (_file_table(cells) if regions is None else _blame_table(root, cells, regions))


def _file_table(cells):
    rows = (
        '<tr class="u-pre u-monospace FileContents-line">'
        f'<td class="u-lineNum u-noSelect FileContents-lineNum" data-line-number="{number}"></td>'
        f'<td class="FileContents-lineContents" id="{number}">{cell}</td></tr>'
        for number, cell in enumerate(cells, 1)
    )
    return f'<table class="FileContents">{"".join(rows)}</table>'


def _blame_table(root, cells, regions):
    rows = []
    for position, region in enumerate(regions):
        commit, path, author = region["commit"], quote(region["path"]), region["author"]
        origin = (
            f'<td class="Blame-author">{_escaped(author["name"])}</td><td class="Blame-sha1">'
            f'<a class="u-sha1 u-monospace Blame-sha1" href="{root}/+/{commit}">{commit[:7]}</a></td>'
            f'<td class="Blame-time">{author["time"]}</td><td class="Blame-regionLink">'
            f'[<a href="{root}/+/{commit}%5E%21/{path}">diff</a>] '
            f'[<a href="{root}/+blame/{commit}/{path}">blame</a>]</td>'
        )
        for number in range(region["start"], region["start"] + region["count"]):
            rows.append(
                f'<tr class="Blame-region Blame-region--bg{position % 2 + 1}">{origin}'
                '<td class="Blame-lineNum">'
                f'<a class="u-monospace u-lineNum" href="#{number}" name="{number}">{number}</a></td>'
                f'<td class="u-pre u-monospace Blame-lineContent">{cells[number - 1]}</td></tr>'
            )
            origin = '<td colspan="4"></td>'
    return f'<table class="Blame">{"".join(rows)}</table>'
