"""Medians and efficiencies of a study's runs."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import median

from cafetto import text
from cafetto.study.applications import spelt
from cafetto.study.results import Case, Run, Study


@dataclass
class Point:
    """The successful repeats of one case. Oversubscribed points have no ratio to any other."""

    case: Case
    label: str
    size: tuple[int, ...]
    hosts: int
    oversubscribed: bool
    times: list[float]
    rate: float  # work per second
    communication: float | None  # as a share of the time
    # The rate per image, over that of the same strategy on the fewest images.
    efficiency: float | None = None
    # The same over the fastest run on one image, which stands in for a sequential version.
    serial_efficiency: float | None = None
    # The same over the same strategy on half as many images.
    doubling_efficiency: float | None = None
    # The time for the same work, over that of the strategy mpi.
    against_mpi: float | None = None

    @property
    def seconds(self) -> float:
        return median(self.times)

    @property
    def rate_per_image(self) -> float:
        return self.rate / self.case.images


def _point(study: Study, runs: list[Run]) -> Point:
    # A resumed study may have had other cores: crowded repeats must not spoil the rest.
    runs = [run for run in runs if not run.oversubscribed] or runs
    timings = [run.timing for run in runs if run.timing]
    shares = [
        t.communication_seconds / t.seconds for t in timings if t.communication_seconds is not None
    ]
    return Point(
        case=runs[0].case,
        label=study.plan.label(runs[0].case),
        size=timings[0].size,
        hosts=runs[0].hosts,
        oversubscribed=runs[0].oversubscribed,
        times=[timing.seconds for timing in timings],
        rate=1 / median(timing.seconds / timing.work for timing in timings),
        communication=median(shares) if shares else None,
    )


def curves(study: Study) -> list[list[Point]]:
    """For each strategy and transport that has any, its points by ascending image count."""
    runs: dict[Case, list[Run]] = defaultdict(list)
    for run in study.runs:
        if run.timing:
            runs[run.case].append(run)
    points = {case: _point(study, runs[case]) for case in sorted(runs)}
    fair = {case: point for case, point in points.items() if not point.oversubscribed}
    serial = max((point.rate for case, point in fair.items() if case.images == 1), default=None)
    bases: dict[tuple[str, str], Point] = {}
    for case, point in fair.items():
        base = bases.setdefault(case[1:], point)
        point.efficiency = point.rate_per_image / base.rate_per_image
        point.serial_efficiency = point.rate_per_image / serial if serial else None
        half = fair.get(case._replace(images=case.images // 2))
        if half and case.images % 2 == 0:
            point.doubling_efficiency = point.rate_per_image / half.rate_per_image
        if peer := fair.get(case._replace(strategy="mpi")):
            point.against_mpi = peer.rate / point.rate
    every = (
        [point for case, point in points.items() if case[1:] == (transport, strategy)]
        for transport in study.plan.transports
        for strategy in study.plan.strategies
    )
    return [curve for curve in every if curve]


def title(study: Study) -> str:
    return f"{study.plan.scaling.capitalize()} scaling of {study.plan.application}"


ALIGNMENT = "<><>>>>><"


def rows(study: Study) -> list[list[str]]:
    """A table with its headings."""
    table = [
        [
            "Strategy",
            "Images",
            "Size",
            "Median",
            "Spread",
            "Communication",
            "Efficiency",
            "Time/MPI",
            "",
        ]
    ]
    for point in (point for curve in curves(study) for point in curve):
        spread = (max(point.times) - min(point.times)) / point.seconds
        remarks = ["oversubscribed"] * point.oversubscribed
        remarks += [f"{point.hosts} hosts"] * (point.hosts > 1)
        remarks += [text.counted(len(point.times), "run")] * (len(point.times) < study.plan.repeats)
        table.append(
            [
                point.label,
                str(point.case.images),
                spelt(point.size) or "-",
                text.duration(point.seconds),
                text.percent(spread if len(point.times) > 1 else None),
                text.percent(point.communication),
                text.percent(point.efficiency),
                f"{point.against_mpi:.2f}" if point.against_mpi else "-",
                ", ".join(remarks),
            ]
        )
    return table


def failures(study: Study) -> list[tuple[str, Run]]:
    """A heading and the first run, for each case that failed."""
    failed: dict[Case, list[Run]] = defaultdict(list)
    for run in study.runs:
        if run.failure:
            failed[run.case].append(run)
    return [
        (f"{study.plan.describe(case)} failed in {text.counted(len(runs), 'run')}", runs[0])
        for case, runs in failed.items()
    ]


def summary(study: Study) -> str:
    plan = study.plan
    lines = [f"{text.printable(title(study))}: {len(study.runs)} of {plan.run_count()} runs", ""]
    lines.append(text.table(rows(study), ALIGNMENT))
    for heading, run in failures(study):
        details = [run.command, *(run.failure or "").splitlines()]
        lines += ["", text.printable(heading) + ":", *("  " + text.printable(d) for d in details)]
    return "\n".join(lines)
