"""HTML in which every plain string is text, so that users' text cannot become markup."""

import html
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from cafetto import text


class Markup(str):
    """What `tag` made. Any operation on it gives a plain string again, which gets escaped."""


Content: TypeAlias = "str | Iterable[Content] | None"
_VOID = {"img", "meta", "br"}


def _escaped(value: str) -> str:
    return html.escape(text.printable_lines(value))


def _flat(content: Content) -> str:
    if isinstance(content, str):
        return content if isinstance(content, Markup) else _escaped(content)
    return "".join(map(_flat, content or ()))


def tag(name: str, /, *content: Content, **attributes: str | None) -> Markup:
    """In the names of attributes, _ stands for -, or at the end for nothing."""
    opening = name
    for key, value in attributes.items():
        if value is not None:
            opening += f' {key.rstrip("_").replace("_", "-")}="{_escaped(value)}"'
    return Markup(f"<{opening}>" if name in _VOID else f"<{opening}>{_flat(content)}</{name}>")


def table(rows: Sequence[Sequence[Content]], alignment: str) -> Markup:
    """The first row holds the headings, if any. `alignment` has a < or a > for each column."""

    def row(cell: str, cells: Sequence[Content]) -> Markup:
        pairs = zip(cells, alignment, strict=True)
        return tag("tr", (tag(cell, c, class_="n" if side == ">" else None) for c, side in pairs))

    body = tag("tbody", (row("td", cells) for cells in rows[1:]))
    head = tag("thead", row("th", rows[0])) if rows[0] else None
    return tag("div", tag("table", head, body), class_="scrolls")


def section(heading: str, *content: Content) -> Markup:
    return tag("section", tag("h2", heading), content)


def remark(*content: Content) -> Markup:
    return tag("p", content, class_="remark")


def notice(*content: Content) -> Markup:
    return tag("div", content, class_="notice")


def folded(heading: str, *content: Content) -> Markup:
    return tag("details", tag("summary", heading), content)
