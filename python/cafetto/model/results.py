"""The result file of `cafetto model`."""

import math
from dataclasses import asdict, dataclass, field
from pathlib import Path

from cafetto import files
from cafetto.document import Field
from cafetto.machine import Machine
from cafetto.options import MAX_IMAGES

FORMAT = "cafetto-model"
VERSION = 1
ORIGINS = ("measured", "published", "fitted", "given", "assumed")


@dataclass(frozen=True)
class Parameter:
    name: str
    value: float
    unit: str
    origin: str


@dataclass(frozen=True)
class FitPoint:
    bytes: int
    measured: float
    predicted: float


@dataclass(frozen=True)
class Fit:
    link: str
    latency: float
    bandwidth: float
    points: list[FitPoint]


@dataclass(frozen=True)
class Point:
    images: int
    decomposition: list[int]
    seconds: float
    communication_seconds: float
    efficiency: float
    projection: bool  # beyond the size at which the parameters were measured or fitted
    measured_seconds: float | None = None
    measured_communication_seconds: float | None = None
    fitted: bool = False

    @property
    def error(self) -> float | None:
        """Of the prediction, as a share of the measurement."""
        return self.seconds / self.measured_seconds - 1 if self.measured_seconds else None


@dataclass(frozen=True)
class Series:
    title: str
    scaling: str
    efficiency_definition: str
    points: list[Point]


@dataclass(frozen=True)
class ModelResult:
    machine: Machine  # on which the command ran
    subject: str  # which is modelled
    parameters: list[Parameter] = field(default_factory=list)
    fits: list[Fit] = field(default_factory=list)
    series: list[Series] = field(default_factory=list)
    ranking: list[Point] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def _fit(item: Field) -> Fit:
    points = [
        FitPoint(p["bytes"].integer(1), p["measured"].positive(), p["predicted"].positive())
        for p in item["points"].elements(at_least=1)
    ]
    return Fit(item["link"].text(), item["latency"].number(0), item["bandwidth"].positive(), points)


def _point(item: Field) -> Point:
    images = item["images"].integer(1, MAX_IMAGES)
    decomposition = [n.integer(1, MAX_IMAGES) for n in item["decomposition"].elements(1, 3)]
    if math.prod(decomposition) != images:
        item["decomposition"].fail(f"must multiply to the {images} images")
    seconds = item["seconds"].positive()
    measured, messaging = item.get("measured_seconds"), item.get("measured_communication_seconds")
    return Point(
        images,
        decomposition,
        seconds,
        item["communication_seconds"].number(0, seconds),
        item["efficiency"].positive(),
        item["projection"].flag(),
        measured.positive() if measured else None,
        messaging.number(0) if messaging else None,
        item["fitted"].flag(),
    )


def _series(item: Field) -> Series:
    return Series(
        item["title"].text(),
        item["scaling"].choice(("strong", "weak")),
        item["efficiency_definition"].text(),
        [_point(point) for point in item["points"].elements(at_least=1)],
    )


def parse(root: Field) -> ModelResult:
    parameters = [
        Parameter(
            p["name"].text(), p["value"].number(0), p["unit"].text(), p["origin"].choice(ORIGINS)
        )
        for p in root["parameters"].elements()
    ]
    return ModelResult(
        Machine.from_json(root["machine"]),
        root["subject"].text(),
        parameters,
        [_fit(item) for item in root["fits"].elements()],
        [_series(item) for item in root["series"].elements()],
        [_point(item) for item in root["ranking"].elements()],
        [note.text() for note in root["notes"].elements()],
    )


def write(path: Path, result: ModelResult) -> None:
    files.write_json(path, FORMAT, VERSION, asdict(result))
