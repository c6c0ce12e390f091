"""A profile's charts, as SVG. Images are grouped so that a chart's size is bounded."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean

from cafetto import text
from cafetto.report.markup import Content, Markup, tag
from cafetto.report.profile import Image, Profile
from cafetto.report.timeline import resampled

_MOST_CELLS, _LONGEST_SIDE, MOST_BARS, _MOST_ROWS, _COLUMNS = 4096, 256, 128, 32, 240
_LEFT = 62
_PALE, _DARK = (214, 230, 244), (8, 58, 110)


def _svg(width: float, height: float, label: str, *content: Content) -> Markup:
    box = f"0 0 {width:g} {height:g}"
    return tag(
        "svg", content, viewBox=box, width=width, height=height, role="img", aria_label=label
    )


def _label(words: str, x: float, y: float, anchor: str = "middle") -> Markup:
    return tag("text", words, x=x, y=y, text_anchor=anchor)


def _group_name(group: int, size: int, count: int) -> str:
    first, last = group * size + 1, min((group + 1) * size, count)
    return str(first) if first == last else f"{first}-{last}"


def _grouped(profile: Profile, most: int) -> list[tuple[str, list[Image]]]:
    count = profile.image_count
    size = math.ceil(count / most)
    members = defaultdict(list)
    for image in profile.images:
        members[(image.number - 1) // size].append(image)
    return [(_group_name(g, size, count), members[g]) for g in range(math.ceil(count / size))]


def _image_ticks(count: int) -> list[int]:
    step = 1 << max((count - 1).bit_length() - 3, 0)
    return sorted({1, *range(step, count + 1, step)})


def _time_ticks(end: float) -> Iterator[tuple[float, str]]:
    power = 10.0 ** math.floor(math.log10(end / 6))
    step = next(power * factor for factor in (1, 2, 5, 10) if end / (power * factor) <= 7)
    for index in range(int(end / step) + 1):
        yield index * step / end, text.short_duration(index * step)


def _shade(level: float) -> str:
    return "#" + "".join(
        f"{round(a + (b - a) * level):02x}" for a, b in zip(_PALE, _DARK, strict=True)
    )


def _blocks(profile: Profile) -> tuple[int, Counter[tuple[int, int]]]:
    size = math.ceil(profile.image_count / _LONGEST_SIDE)
    cells: Counter[tuple[int, int]] = Counter()
    for (source, target), amount in profile.flows.items():
        cells[(source - 1) // size, (target - 1) // size] += amount
    while len(cells) > _MOST_CELLS:
        size, finer, cells = 2 * size, cells, Counter()
        for (row, column), amount in finer.items():
            cells[row // 2, column // 2] += amount
    return size, cells


def traffic_matrix(profile: Profile) -> tuple[Markup, int]:
    """The chart, and how many images share a row. The profile must have flows."""
    count, side, top = profile.image_count, 300, 36
    size, cells = _blocks(profile)
    each = side / count
    least, most = min(cells.values()), max(cells.values())
    # Small differences must not look large, so the scale covers at least a factor of 16.
    least = min(least, max(most // 16, 1))
    span = math.log(most / least)
    gap = 1 if each * size >= 8 else 0
    names = [_group_name(group, size, count) for group in range(math.ceil(count / size))]
    shapes: list[Content] = [
        tag(
            "rect",
            tag(
                "title",
                f"{names[row]} to {names[column]}: {text.size(amount)}",
            ),
            x=_LEFT + column * size * each + gap / 2,
            y=top + row * size * each + gap / 2,
            width=min(size, count - column * size) * each - gap,
            height=min(size, count - row * size) * each - gap,
            fill=_shade(math.log(amount / least) / span if span else 1),
        )
        for (row, column), amount in cells.items()
    ]
    shapes.append(tag("rect", x=_LEFT, y=top, width=side, height=side, class_="frame"))
    for image in _image_ticks(count):
        middle = (image - 0.5) * each
        shapes += [
            _label(str(image), _LEFT + middle, top - 6),
            _label(str(image), _LEFT - 6, top + middle + 4, "end"),
        ]
    shapes.append(_label("to image", _LEFT + side / 2, 12))
    shapes.append(
        tag(
            "g", _label("from image", 0, 0), transform=f"translate(14 {top + side / 2}) rotate(-90)"
        )
    )
    key = _LEFT + side + 16
    shapes += [
        tag("rect", x=key, y=top + 5 * i, width=12, height=5.5, fill=_shade(1 - i / 23))
        for i in range(24)
    ]
    shapes += [
        _label(text.size(most), key + 17, top + 9, "start"),
        _label(text.size(least), key + 17, top + 120, "start"),
    ]
    return _svg(key + 90, top + side + 4, "Bytes sent between images", shapes), size


def balance(profile: Profile) -> Markup:
    width, height, top = 400, 290, 10
    end = max(*(image.seconds for image in profile.images), 1e-9)
    shapes: list[Content] = []
    for position, name in _time_ticks(end):
        y = top + height * (1 - position)
        shapes += [
            tag("line", x1=_LEFT, x2=_LEFT + width, y1=y, y2=y, class_="rule"),
            _label(name, _LEFT - 6, y + 4, "end"),
        ]
    groups = _grouped(profile, MOST_BARS)
    pitch = width / len(groups)
    gap = 0.2 * pitch if pitch >= 6 else 0
    for index, (name, members) in enumerate(groups):
        if not members:
            continue
        # A mean would hide the one image that all others wait for.
        busiest = max(members, key=lambda image: image.spent["computing"])
        y, bars = float(top + height), []
        for category, seconds in busiest.spent.items():
            y -= (tall := height * seconds / end)
            bars.append(
                tag(
                    "rect",
                    x=_LEFT + index * pitch + gap / 2,
                    y=y,
                    width=pitch - gap,
                    height=tall,
                    class_=category,
                )
            )
        times = ", ".join(f"{c} {text.duration(seconds)}" for c, seconds in busiest.spent.items())
        among = f", the busiest of {name}" if len(members) > 1 else ""
        shapes.append(tag("g", tag("title", f"image {busiest.number}{among}: {times}"), bars))
    y = top + height * (1 - fmean(image.spent["computing"] for image in profile.images) / end)
    shapes.append(tag("line", x1=_LEFT, x2=_LEFT + width, y1=y, y2=y, class_="mean"))
    for image in _image_ticks(profile.image_count):
        shapes.append(
            _label(
                str(image), _LEFT + width * (image - 0.5) / profile.image_count, top + height + 15
            )
        )
    shapes.append(_label("image", _LEFT + width / 2, top + height + 31))
    return _svg(_LEFT + width + 18, top + height + 36, "Each image's time", shapes)


def _steps(shares: Sequence[float], category: str) -> Markup:
    """An area over a row of 100 units' height, with a unit for each column."""
    path, before = "M0 100", None
    for column, share in enumerate(shares):
        if (y := round(100 * (1 - share))) != before:
            path += f"H{column}V{y}"
            before = y
    return tag("path", d=f"{path}H{len(shares)}V100Z", class_=category)


def timeline(profile: Profile) -> Markup:
    width, end = 940, max(profile.seconds, 1e-9)
    groups = _grouped(profile, _MOST_ROWS)
    pitch = min(max(200 // len(groups), 15), 44)
    left = 22 + 7 * len(groups[-1][0])
    shapes: list[Content] = []
    for index, (name, members) in enumerate(groups):
        middle = (index + 0.5) * pitch + 3
        shapes.append(_label(name, left - 6, middle, "end"))
        if not members:
            shapes.append(_label("no profile", left + 4, middle, "start"))
            continue
        each = [resampled(image, end / _COLUMNS, _COLUMNS) for image in members]
        mean = {
            key: [sum(c) / len(each) for c in zip(*(shares[key] for shares in each), strict=True)]
            for key in each[0]
        }
        both = [a + b for a, b in zip(mean["transfer"], mean["waiting"], strict=True)]
        areas = (
            _steps(mean["running"], "computing"),
            _steps(both, "waiting"),
            _steps(mean["transfer"], "transfer"),
        )
        place = (
            f"translate({left} {index * pitch}) scale({width / _COLUMNS:.4f} {(pitch - 2) / 100})"
        )
        shapes.append(tag("g", tag("title", f"image {name}"), areas, transform=place))
    bottom = len(groups) * pitch
    for position, name in _time_ticks(end):
        x = left + width * position
        shapes += [
            tag("line", x1=x, x2=x, y1=bottom, y2=bottom + 4, class_="frame"),
            _label(name, x, bottom + 17),
        ]
    return _svg(left + width + 26, bottom + 22, "What the images did over time", shapes)
