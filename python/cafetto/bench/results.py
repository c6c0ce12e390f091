"""The result file of `cafetto bench`."""

import csv
import io
import statistics
from dataclasses import asdict, dataclass, field
from pathlib import Path

from cafetto import document, files
from cafetto.document import Field
from cafetto.machine import Machine
from cafetto.options import MAX_IMAGES

FORMAT = "cafetto-bench"
VERSION = 1


@dataclass(frozen=True)
class Measurement:
    group: str
    test: str
    implementation: str
    bytes: int  # of one message, or 0
    unit: str
    median: float
    min: float
    max: float
    samples: list[float]
    bytes_per_second: float | None

    @staticmethod
    def of(
        group: str,
        test: str,
        implementation: str,
        samples: list[float],
        size: int = 0,
        traffic: int = 0,
        unit: str = "s",
    ) -> "Measurement":
        """`traffic` is the number of bytes that count towards the bandwidth."""
        median = statistics.median(samples)
        summary = median, min(samples), max(samples)
        rate = traffic / median if traffic else None
        return Measurement(group, test, implementation, size, unit, *summary, samples, rate)


@dataclass(frozen=True)
class Target:
    name: str
    unit: str
    value: float
    against: str
    reference: float
    ratio: float
    limit: float
    met: bool


@dataclass(frozen=True)
class Failure:
    implementation: str
    test: str
    message: str


@dataclass(frozen=True)
class BenchResult:
    machine: Machine
    images: int
    nodes: list[int]  # the images on each
    oversubscribed: bool
    command: str
    implementations: dict[str, str] = field(default_factory=dict)
    measurements: list[Measurement] = field(default_factory=list)
    targets: list[Target] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def _measurement(item: Field) -> Measurement:
    unit = item["unit"].text()
    figure = Field.positive if unit == "s" else Field.number
    low, median, high = (figure(item[name]) for name in ("min", "median", "max"))
    if not low <= median <= high:
        item["median"].must_be("between min and max")
    rate = item.get("bytes_per_second")
    return Measurement(
        item["group"].text(),
        item["test"].text(),
        item["implementation"].text(),
        item["bytes"].integer(),
        unit,
        median,
        low,
        high,
        [figure(sample) for sample in item["samples"].elements(at_least=1)],
        rate.positive() if rate else None,
    )


def _target(item: Field) -> Target:
    target = Target(
        item["name"].text(),
        item["unit"].text(),
        item["value"].number(),
        item["against"].text(),
        item["reference"].positive(),
        item["ratio"].number(),
        item["limit"].positive(),
        item["met"].flag(),
    )
    if target.met != (target.ratio <= target.limit):
        item["met"].fail("contradicts ratio and limit")
    return target


def parse(root: Field) -> BenchResult:
    images = root["images"].integer(1, MAX_IMAGES)
    nodes = [node.integer(1, MAX_IMAGES) for node in root["nodes"].elements(at_least=1)]
    if sum(nodes) != images:
        root["nodes"].fail(f"must add up to the {images} images, not to {sum(nodes)}")
    return BenchResult(
        Machine.from_json(root["machine"]),
        images,
        nodes,
        root["oversubscribed"].flag(),
        root["command"].text(),
        {name: text.text() for name, text in root["implementations"].members().items()},
        [_measurement(item) for item in root["measurements"].elements()],
        [_target(item) for item in root["targets"].elements()],
        [
            Failure(item["implementation"].text(), item["test"].text(), item["message"].text())
            for item in root["failures"].elements()
        ],
        [note.text() for note in root["notes"].elements()],
    )


def read(path: Path) -> BenchResult:
    return parse(document.read(path, {FORMAT: VERSION}))


def write(path: Path, result: BenchResult) -> None:
    files.write_json(path, FORMAT, VERSION, asdict(result))


def write_csv(path: Path, result: BenchResult) -> None:
    """A row for each measurement, with the number of its samples."""
    text = io.StringIO()
    table = csv.DictWriter(text, list(Measurement.__annotations__), lineterminator="\n")
    table.writeheader()
    table.writerows(asdict(m) | {"samples": len(m.samples)} for m in result.measurements)
    files.write_atomically(path, text.getvalue())
