"""A study's plan and runs, and the file that holds them."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

from cafetto import files, text
from cafetto.document import Field
from cafetto.machine import Machine
from cafetto.options import MAX_IMAGES

FORMAT = "cafetto-study"
VERSION = 1
MAX_RUNS = 10_000


class Case(NamedTuple):
    images: int
    transport: str
    strategy: str  # a value of --comm, perhaps with further options


@dataclass(frozen=True)
class Plan:
    application: str
    scaling: str
    images: tuple[int, ...]
    transports: tuple[str, ...]
    strategies: tuple[str, ...]
    size: tuple[int, ...]  # empty: the application's own
    steps: int | None
    arguments: tuple[str, ...]
    placement: tuple[str, ...]
    repeats: int

    def run_count(self) -> int:
        return len(self.images) * len(self.transports) * len(self.strategies) * self.repeats

    def schedule(self) -> list[tuple[Case, int]]:
        """Each case with its repeat, in the order of running. Every round has every case, so a
        drift of the machine hits all alike; rivals run back to back, and take turns to go first."""
        rivals = [(transport, name) for transport in self.transports for name in self.strategies]
        return [
            (Case(images, *rivals[(turn + lap) % len(rivals)]), lap + 1)
            for lap in range(self.repeats)
            for images in self.images
            for turn in range(len(rivals))
        ]

    def label(self, case: Case) -> str:
        """What sets a case apart from its rivals."""
        if len(self.transports) == 1:
            return case.strategy
        return f"{case.strategy} ({'one node' if case.transport == 'none' else case.transport})"

    def describe(self, case: Case) -> str:
        return f"{self.label(case)} on {text.counted(case.images, 'image')}"


@dataclass(frozen=True)
class Timing:
    seconds: float
    communication_seconds: float | None
    work: float  # in the study's work_unit
    size: tuple[int, ...]


@dataclass(frozen=True)
class Run:
    case: Case
    repeat: int
    hosts: int
    oversubscribed: bool
    command: str
    # Exactly one of these two is set.
    timing: Timing | None
    failure: str | None
    results: object = None  # the application's own JSON


@dataclass
class Study:
    machine: Machine
    command: str
    plan: Plan
    work_unit: str  # empty if work is only relative
    runs: list[Run]


def _flat(run: Run) -> dict[str, object]:
    members = asdict(run)
    del members["case"]
    timing = members.pop("timing") or {}
    return {**run.case._asdict(), **timing, **members}


def save(study: Study, path: Path) -> None:
    files.write_json(path, FORMAT, VERSION, {**asdict(study), "runs": list(map(_flat, study.runs))})


def _extents(field: Field) -> tuple[int, ...]:
    return tuple(extent.integer(1) for extent in field.elements(at_most=3))


def _words(field: Field, at_least: int = 0) -> tuple[str, ...]:
    return tuple(word.text() for word in field.elements(at_least))


def _parse_plan(field: Field) -> Plan:
    steps = field.get("steps")
    plan = Plan(
        application=field["application"].text(),
        scaling=field["scaling"].choice(["strong", "weak"]),
        images=tuple(count.integer(1, MAX_IMAGES) for count in field["images"].elements(1)),
        transports=_words(field["transports"], 1),
        strategies=_words(field["strategies"], 1),
        size=_extents(field["size"]),
        steps=steps.integer(1) if steps else None,
        arguments=_words(field["arguments"]),
        placement=_words(field["placement"]),
        repeats=field["repeats"].integer(1, MAX_RUNS),
    )
    for name in ("images", "transports", "strategies"):
        if len(set(getattr(plan, name))) != len(getattr(plan, name)):
            field[name].fail("has an entry twice")
    if plan.run_count() > MAX_RUNS:
        field.fail(f"has more than {MAX_RUNS} runs")
    return plan


def _parse_timing(field: Field) -> Timing:
    seconds = field["seconds"].positive()
    spent = field.get("communication_seconds")
    return Timing(
        seconds=seconds,
        communication_seconds=spent.number(0, seconds) if spent else None,
        work=field["work"].positive(),
        size=_extents(field["size"]),
    )


def _parse_run(field: Field, plan: Plan) -> Run:
    images = field["images"].integer(1, MAX_IMAGES)
    if images not in plan.images:
        field["images"].must_be("one of plan.images")
    stated = field.get("failure")
    failure = stated.text() if stated else ""
    own = field.get("results")
    return Run(
        case=Case(
            images,
            field["transport"].choice(plan.transports),
            field["strategy"].choice(plan.strategies),
        ),
        repeat=field["repeat"].integer(1, plan.repeats),
        hosts=field["hosts"].integer(1, images),
        oversubscribed=field["oversubscribed"].flag(),
        command=field["command"].text(),
        timing=None if failure else _parse_timing(field),
        failure=failure or None,
        results=own.finite() if own else None,
    )


def parse(root: Field) -> Study:
    plan = _parse_plan(root["plan"])
    runs: dict[tuple[Case, int], Run] = {}
    for field in root["runs"].elements(at_most=MAX_RUNS):
        run = _parse_run(field, plan)
        if runs.setdefault((run.case, run.repeat), run) is not run:
            field["repeat"].fail("is that of an earlier run of the same case")
    machine = Machine.from_json(root["machine"])
    return Study(machine, root["command"].text(), plan, root["work_unit"].text(), [*runs.values()])
