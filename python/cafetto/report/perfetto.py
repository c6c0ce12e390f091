"""The timeline in the Trace Event format, which ui.perfetto.dev opens. Each image is a process."""

import json
from collections.abc import Iterator

from cafetto.report.profile import CATEGORIES, Image, Profile
from cafetto.report.timeline import resampled

_COUNTER_EVENTS = 65536


def _microseconds(seconds: float) -> float:
    return round(seconds * 1e6, 3)


def _events(image: Image, width: float, columns: int) -> Iterator[dict[str, object]]:
    owner = {"pid": image.number, "tid": image.number}
    for name, arguments in (
        ("process_name", {"name": f"image {image.number} on {image.host}"}),
        ("process_sort_index", {"sort_index": image.number}),
        ("thread_name", {"name": "longest operations"}),
    ):
        yield {"ph": "M", "name": name, "args": arguments, **owner}
    for start, seconds, line in image.spans:
        yield {
            "ph": "X",
            "name": f"{line.operation} at {line.place}",
            "cat": line.category,
            "ts": _microseconds(image.start + start),
            "dur": _microseconds(seconds),
            "args": {"source": line.source},
            **owner,
        }
    shares = resampled(image, width, columns)
    for column in range(columns + 1):
        percents = {
            c: round(100 * shares[c][column], 1) if column < columns else 0 for c in CATEGORIES
        }
        yield {
            "ph": "C",
            "name": "% of time",
            "ts": _microseconds(column * width),
            "args": percents,
            **owner,
        }


def trace(profile: Profile) -> str:
    columns = min(max(_COUNTER_EVENTS // len(profile.images), 4), 512)
    width = max(profile.seconds, 1e-9) / columns
    events = [event for image in profile.images for event in _events(image, width, columns)]
    return json.dumps({"displayTimeUnit": "ns", "traceEvents": events}, separators=(",", ":"))
