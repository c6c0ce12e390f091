"""The page and the summary of a profile."""

import os
import textwrap
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple
from urllib.parse import quote

from cafetto import text
from cafetto.report.advice import Advice, advise
from cafetto.report.markup import Content, Markup, folded, notice, remark, section, table, tag
from cafetto.report.page import Part
from cafetto.report.profile import Line, Profile

_SUMMARY_LINES, _OPEN_LINES, _MOST_LINES, _TOP = 5, 10, 300, 10


class Charts(NamedTuple):
    """What profile_charts draws. The rest of the page needs no matplotlib."""

    traffic: Content = None
    balance: Content = None
    timeline: Content = None


def _split(profile: Profile) -> dict[str, float]:
    """The seconds of all images in each category."""
    return {c: sum(image.spent[c] for image in profile.images) for c in profile.images[0].spent}


def _warnings(profile: Profile) -> list[str]:
    def images(numbers: Sequence[int]) -> str:
        return f"image{'s' * (len(numbers) > 1)} {text.ranges(numbers)}"

    warnings = []
    if missing := profile.missing:
        warnings.append(
            f"There is no profile of {images(missing)}: a killed image writes none, and another "
            "host may have its own folder. The figures cover the rest."
        )
    if failed := [image.number for image in profile.images if image.ended_in_error]:
        warnings.append(f"The run ended in an error, on {images(failed)}. The figures go up to it.")
    if profile.lines and not any(line.number for line in profile.lines):
        warnings.append("The program has no line numbers: compile it with -g.")
    return warnings


def _imbalance(profile: Profile) -> str:
    busiest = max(profile.images, key=lambda image: image.spent["computing"])
    most = busiest.spent["computing"]
    mean = fmean(image.spent["computing"] for image in profile.images)
    if len(profile.images) == 1 or mean == 0:
        return "There are no images to compare."
    return (
        f"Image {busiest.number} computes longest: {text.duration(most)}, which is "
        f"{text.percent(max(most / mean - 1, 0))} above the mean."
    )


def _time_section(profile: Profile) -> Markup:
    split = _split(profile)
    bar = (
        tag("div", class_=c, style=f"width:{profile.share(seconds):.2%}")
        for c, seconds in split.items()
    )
    legend = (
        tag(
            "span",
            tag("i", class_=category),
            tag("b", text.percent(profile.share(seconds))),
            f" {category}, {text.duration(seconds / len(profile.images))}",
        )
        for category, seconds in split.items()
    )
    return section(
        "Where an image's time goes",
        tag("div", bar, class_="split"),
        tag("div", legend, class_="legend"),
    )


def _place(line: Line) -> Markup:
    return tag(
        "span",
        line.place,
        line.function and f" in {line.function}",
        class_="place",
        title=line.file or None,
    )


def _remarks(line: Line) -> Content:
    return [tag("div", f"caf: {each}", class_="place") for each in sorted(line.remarks)]


def _by_remedy(advice: Sequence[Advice]) -> list[list[Advice]]:
    groups = defaultdict(list)
    for item in advice:
        groups[item.title, item.remedy].append(item)
    return list(groups.values())


def _advice_card(group: Sequence[Advice]) -> Markup:
    first, *rest = group
    return tag(
        "div",
        tag("h3", first.title, _place(first.line)),
        tag("pre", first.line.source) if first.line.source else None,
        tag("p", first.evidence, " ", first.remedy),
        remark(_further_places(rest)) if rest else None,
        class_="advice",
    )


def _further_places(advice: Sequence[Advice]) -> str:
    places = ", ".join(f"{item.line.place} ({text.percent(item.share)})" for item in advice[:_TOP])
    return f"The same goes for {places}{' and more' * (len(advice) > _TOP)}."


def _advice_section(advice: Sequence[Advice]) -> Markup:
    cards = [_advice_card(group) for group in _by_remedy(advice)]
    nothing = remark("No line that costs noticeable time shows a pattern that is known to be slow.")
    return section("Advice", cards or nothing)


def _sizes(line: Line) -> Content:
    if not line.bytes or not line.count:
        return ""
    spread = (f"up to {text.size(size)}: {count:,}" for size, count in sorted(line.sizes.items()))
    mark = "~" if len(line.sizes) > 1 else ""
    return tag("span", mark + text.size(line.bytes / line.count), title="\n".join(spread))


def _line_table(profile: Profile, lines: Sequence[Line]) -> Markup:
    has_network = any(line.network_count for line in profile.lines)
    headings = ["Line", "Operation", "Share of time", "Worst image", "Count", "Bytes", "Size"]
    rows: list[Sequence[Content]] = [headings + ["Between nodes"] * has_network]
    for line in lines:
        width = f"width:{line.seconds / (profile.lines[0].seconds or 1):.1%}"
        meter = tag("span", tag("span", class_=line.category, style=width), class_="meter")
        worst = max(line.uses, key=lambda image: line.uses[image].seconds)
        rows.append(
            [
                [tag("code", line.source) if line.source else None, _place(line), _remarks(line)],
                line.operation,
                [text.percent(profile.share(line.seconds)), meter],
                [
                    text.duration(line.uses[worst].seconds),
                    tag("span", f" on {worst}", class_="place"),
                ],
                f"{line.count:,}",
                text.size(line.bytes) if line.bytes else "",
                _sizes(line),
                *[text.percent(line.network_count / max(line.count, 1))] * has_network,
            ]
        )
    return table(rows, "<<".ljust(len(rows[0]), ">"))


def _lines_section(profile: Profile) -> Markup:
    if not profile.lines:
        return section("Costliest lines", remark("The program neither communicated nor waited."))
    noticeable = sum(profile.share(line.seconds) >= 0.005 for line in profile.lines)
    shown = min(max(noticeable, _SUMMARY_LINES), _OPEN_LINES)
    rest = profile.lines[shown:_MOST_LINES]
    heading = f"The next {len(rest)}, of {len(profile.lines):,} in all"
    return section(
        "Costliest lines",
        _line_table(profile, profile.lines[:shown]),
        folded(heading, _line_table(profile, rest)) if rest else None,
        remark(
            "Counts and bytes are sums over the images. Times of very frequent operations are "
            "estimates from samples."
        ),
    )


def _traffic_section(profile: Profile, chart: Content) -> Markup:
    pooled = (
        profile.pooled_bytes
        and f" Another {text.size(profile.pooled_bytes)} has no recorded partner."
    )
    if not profile.flows:
        return section("Traffic", remark(pooled or "No put or get moved data between images."))
    pairs = [
        [str(source), str(target), text.size(amount)]
        for (source, target), amount in profile.flows.most_common(_TOP)
    ]
    return section(
        "Traffic",
        tag(
            "p",
            f"Puts and gets move {text.size(profile.flows.total())} between images.",
            pooled or None,
        ),
        chart,
        folded("The heaviest pairs", table([["From", "To", "Bytes"], *pairs], ">>>")),
    )


def _balance_section(profile: Profile, chart: Content) -> Markup:
    busiest = sorted(profile.images, key=lambda image: -image.spent["computing"])[:_TOP]
    rows = [
        [str(image.number), image.host, *map(text.duration, image.spent.values())]
        for image in busiest
    ]
    return section(
        "Load balance",
        tag("p", _imbalance(profile)),
        chart,
        folded(
            "The busiest images",
            table([["Image", "Host", "Computing", "Transfer", "Waiting"], *rows], "><>>>"),
        ),
    )


def _timeline_section(profile: Profile, chart: Content, trace_name: str) -> Markup:
    legend = (tag("span", tag("i", class_=c), c) for c in _split(profile))
    return section(
        "Timeline",
        chart and [chart, tag("div", legend, class_="legend")],
        remark(
            chart and "A row shows how its images divide each moment. ",
            "To zoom in on single operations, open ",
            tag("a", trace_name, href=quote(os.fsencode(trace_name))),
            " in Perfetto.",
        ),
    )


def _summary(profile: Profile, heading: str, advice: Sequence[Advice]) -> str:
    split = ", ".join(f"{text.percent(profile.share(s))} {c}" for c, s in _split(profile).items())
    lines = [text.printable(heading), *_warnings(profile), f"Time: {split}. {_imbalance(profile)}"]
    rows = [
        [
            text.percent(profile.share(line.seconds)),
            line.place,
            line.operation,
            f"{line.count:,}",
            text.size(line.bytes) if line.bytes else "",
            (line.source or line.function)[:48],
        ]
        for line in profile.lines[:_SUMMARY_LINES]
    ]
    if rows:
        lines += [
            "",
            text.table(
                [["Time", "Line", "Operation", "Count", "Bytes", "Source"], *rows], "><<>><"
            ),
        ]
    for first, *rest in _by_remedy(advice):
        lines += ["", text.printable(f"{first.line.place}: {first.title}")]
        words = f"{first.evidence} {first.remedy} {_further_places(rest) if rest else ''}"
        lines += ("  " + line for line in textwrap.wrap(text.printable(words), 94))
    return "\n".join(lines)


def build(profile: Profile, trace_name: str, charts: Charts) -> Part:
    advice = advise(profile)
    nodes = text.counted(len({image.node for image in profile.images}), "node")
    run = (
        f"{text.counted(profile.image_count, 'image')} on {nodes}, {text.duration(profile.seconds)}"
    )
    body = [
        [notice(warning) for warning in _warnings(profile)],
        _time_section(profile),
        _advice_section(advice),
        _lines_section(profile),
        tag(
            "div",
            _traffic_section(profile, charts.traffic),
            _balance_section(profile, charts.balance),
            class_="pair",
        ),
        _timeline_section(profile, charts.timeline, trace_name),
    ]
    title = f"Profile of {os.path.basename(profile.program)}"
    return Part(title, run, body, _summary(profile, f"{title}: {run}", advice))
