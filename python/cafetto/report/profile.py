"""Reads the folder of `cafrun --profile`, one image at a time, and merges the images' records."""

import math
import os
import re
import sys
from collections import Counter
from dataclasses import dataclass, field
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from cafetto import document
from cafetto.document import Field
from cafetto.errors import Error
from cafetto.options import MAX_IMAGES
from cafetto.progress import Progress

FORMAT = "cafetto-profile"
VERSION = 1
CATEGORIES = ("transfer", "waiting")
# Twice what the recorder writes.
_MOST_SITES, _MOST_PARTNERS, _MOST_BINS, _MOST_SPANS, _MOST_TARGETS = 8192, 8192, 1024, 4096, 32
_SPANS_OF_ALL_IMAGES = 100_000


@dataclass(slots=True)
class Use:
    """What one image did at one line."""

    count: int = 0
    remote_count: int = 0
    seconds: float = 0
    first_targets: tuple[int, ...] = ()


@dataclass(eq=False)
class Line:
    """One operation at one source line or, without -g, at one address."""

    file: str
    number: int
    function: str
    address: str
    source: str
    operation: str
    category: str
    count: int = 0
    network_count: int = 0
    bytes: int = 0
    seconds: float = 0
    least_seconds: float = math.inf  # of one statement, on any image
    remarks: set[str] = field(default_factory=set)  # the translator's, on the loop around it
    sizes: Counter[int] = field(default_factory=Counter)
    uses: dict[int, Use] = field(default_factory=dict)

    @property
    def place(self) -> str:
        if self.number:
            return f"{os.path.basename(self.file)}:{self.number}"
        return self.address or "(other lines)"


class Span(NamedTuple):
    start: float
    seconds: float
    line: Line


@dataclass
class Image:
    number: int
    host: str
    node: int
    ended_in_error: bool
    start: float  # since the first image's
    seconds: float
    spent: dict[str, float]  # computing and the categories; they add up to `seconds`
    bin_seconds: float
    bins: dict[str, list[float]]
    spans: list[Span]
    partners: dict[int, int]  # operations aimed at each other image; 0 stands for many


@dataclass
class Profile:
    program: str
    image_count: int
    images: list[Image] = field(default_factory=list)  # those whose files exist
    lines: list[Line] = field(default_factory=list)  # the costliest first
    flows: Counter[tuple[int, int]] = field(default_factory=Counter)  # bytes from, to
    pooled_bytes: int = 0  # with partners that were not recorded singly

    @property
    def seconds(self) -> float:
        return max(image.start + image.seconds for image in self.images)

    @property
    def missing(self) -> list[int]:
        return sorted(set(range(1, self.image_count + 1)) - {image.number for image in self.images})

    def share(self, seconds: float) -> float:
        """Of all images' time. Sampled times can add up to a little more than there was."""
        return min(seconds / (sum(image.seconds for image in self.images) or 1), 1)


class _Reader:
    def __init__(self, first: Field, first_name: str) -> None:
        self.profile = Profile(first["program"].text(), first["images"].integer(1, MAX_IMAGES))
        self._run = first["run"].text()
        self._first_name = first_name
        self.lines: dict[tuple[str, int, str, str], Line] = {}

    def add(self, root: Field, number: int) -> None:
        count = self.profile.image_count
        if root["run"].text() != self._run:
            root["run"].fail(f"differs from that of {self._first_name}: these are two runs")
        if root["images"].integer() != count:
            root["images"].must_be(f"{count}, as in {self._first_name}")
        if root["image"].integer(1, count) != number:
            root["image"].must_be(f"{number}, as in the file's name")
        seconds = root["seconds"].number(0)
        spent = dict.fromkeys(CATEGORIES, 0.0)
        lines = [self._site(site, number, spent) for site in root["sites"].elements(0, _MOST_SITES)]
        if (total := sum(spent.values())) > seconds:
            spent = {category: time * seconds / total for category, time in spent.items()}
        timeline = root["timeline"]
        self.profile.images.append(
            Image(
                number=number,
                host=root["host"].text(),
                node=root["node"].integer(1, count),
                ended_in_error=root["ending"].choice(["normal", "error"]) == "error",
                start=root["start_unix"].number(0),
                seconds=seconds,
                spent={"computing": max(seconds - sum(spent.values()), 0), **spent},
                bin_seconds=timeline["bin_seconds"].positive(),
                bins={category: timeline[category].amounts(_MOST_BINS) for category in CATEGORIES},
                spans=_longest_spans(root["spans"], lines, max(_SPANS_OF_ALL_IMAGES // count, 1)),
                partners=self._traffic(root["traffic"], number),
            )
        )

    def _site(self, site: Field, image: int, spent: dict[str, float]) -> Line:
        file, function, address, source, operation = (
            site[name].text() for name in ("file", "function", "address", "source", "operation")
        )
        number, count, size = site.counts("line", "count", "bytes")
        operation = operation.strip().lower()
        category = site["category"].choice(CATEGORIES)
        if operation == "start-up":  # the compiler gives it the program's last line
            source = ""
        key = (file, number, "" if number else address, operation)
        if key not in self.lines:
            self.lines[key] = Line(
                file, number, function, address, source.strip(), operation, category
            )
        line = self.lines[key]
        seconds = site["seconds"].number(0)
        spent[category] += seconds
        line.count += count
        line.network_count += site["network_count"].integer(0, count)
        line.bytes += size
        line.seconds += seconds
        optional = site.members()
        least = optional["least_seconds"].number(0) if "least_seconds" in optional else math.inf
        line.least_seconds = min(line.least_seconds, least, seconds / max(count, 1))
        if "remarks" in optional:
            line.remarks.update(remark.text() for remark in optional["remarks"].elements())
        for bound, often in site["sizes"].members().items():
            if not re.fullmatch(r"[0-9]{1,20}", bound):
                often.fail("must have a number of bytes as its name")
            line.sizes[int(bound)] += often.integer()
        targets = site["first_targets"].elements(0, _MOST_TARGETS)
        use = line.uses.setdefault(image, Use())
        first_targets = tuple(target.integer(1, self.profile.image_count) for target in targets)
        if count > use.count:
            use.first_targets = first_targets
        use.count += count
        use.remote_count += site["remote_count"].integer(0, count)
        use.seconds += seconds
        return line

    def _traffic(self, traffic: Field, image: int) -> dict[int, int]:
        profile, partners = self.profile, {}
        for entry in traffic.elements(0, _MOST_PARTNERS):
            partner, puts, sent, gets, fetched = entry.counts(
                "image", "put_count", "put_bytes", "get_count", "get_bytes"
            )
            if partner > profile.image_count:
                entry["image"].must_be(f"at most {profile.image_count}")
            if partner in partners:
                entry["image"].fail("is that of an earlier entry")
            partners[partner] = puts + gets
            if partner == 0:
                profile.pooled_bytes += sent + fetched
            elif partner != image:
                if sent:
                    profile.flows[image, partner] += sent
                if fetched:
                    profile.flows[partner, image] += fetched
        partners.pop(image, None)
        return partners


def _longest_spans(spans: Field, lines: list[Line], most: int) -> list[Span]:
    rows = spans.amount_rows(3, _MOST_SPANS)
    if unknown := set(map(itemgetter(2), rows)).difference(range(len(lines))):
        first = next(index for index, row in enumerate(rows) if row[2] in unknown)
        spans.elements()[first].elements()[2].must_be("an index into sites")
    longest = sorted(rows, key=itemgetter(1))[-most:]
    return [Span(start, seconds, lines[int(index)]) for start, seconds, index in sorted(longest)]


def _align_starts(images: list[Image]) -> None:
    first = min(image.start for image in images)
    # All images run at once, so if one seems to start after all others ended, the clocks differ.
    clocks_agree = max(image.start for image in images) - first < max(i.seconds for i in images)
    for image in images:
        image.start = image.start - first if clocks_agree else 0


def read(folder: Path) -> Profile:
    matches = (re.fullmatch(r"image-([1-9][0-9]*)\.json", path.name) for path in folder.iterdir())
    reader = None
    names = sorted((int(match[1]), match[0]) for match in matches if match)
    with Progress(len(names), quiet=not sys.stderr.isatty()) as progress:
        for number, name in names:
            progress.step(f"reading {name}")
            try:
                root = document.read(folder / name, {FORMAT: VERSION})
                reader = reader or _Reader(root, name)
                reader.add(root, number)
            except Error as error:
                raise Error(f"{error} (without this file, the rest can be reported)") from None
    if reader is None:
        raise Error(f"{folder} holds no profile; `cafrun --profile DIR` writes image-N.json files")
    profile = reader.profile
    profile.lines = sorted(reader.lines.values(), key=lambda line: -line.seconds)
    _align_starts(profile.images)
    return profile
