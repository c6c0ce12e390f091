"""The frame of a report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from cafetto import text
from cafetto.machine import Machine
from cafetto.report.markup import Content, Markup, section, table, tag

# The page has no scripts and fetches nothing, and the browser is told to hold it to that.
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


@dataclass(frozen=True)
class Part:
    """The report on one input."""

    title: str
    subtitle: str
    body: Sequence[Content]
    summary: str  # for the terminal


def machine_section(machine: Machine, *rows: Sequence[str]) -> Markup:
    caches = ", ".join(f"{name} {text.size(size)}" for name, size in machine.cache_bytes.items())
    settings = " ".join(f"{name}={value}" for name, value in machine.settings.items())
    facts = [
        ["Host", machine.host],
        ["Processor", f"{machine.processor}, {text.counted(machine.cores, 'core')}"],
        ["Memory", f"{text.size(machine.memory_bytes)}; {caches}"],
        ["System", machine.system],
        ["Cafetto", f"{machine.cafetto}, {machine.compiler}"],
        ["Settings", settings or "the defaults"],
        ["Date", machine.date],
    ]
    return section("Where this ran", tag("div", table([[], *facts, *rows], "<<"), class_="facts"))


def render(inputs: Mapping[str, Part]) -> str:
    """The parts, by the names of their inputs."""
    parts = list(inputs.values())
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", parts[0].title, " - Cafetto"),
        tag("style", Markup(Path(__file__).with_name("page.css").read_text("utf-8"))),
    )
    links = [tag("a", name, href=f"#part-{i}") for i, name in enumerate(inputs, 1)]
    articles = (
        tag(
            "article",
            tag("header", tag("h1", part.title), tag("p", part.subtitle)),
            part.body,
            id=f"part-{i}",
        )
        for i, part in enumerate(parts, 1)
    )
    body = tag("body", tag("nav", links) if len(parts) > 1 else None, articles)
    return f"<!DOCTYPE html>\n{tag('html', head, body, lang='en')}\n"
