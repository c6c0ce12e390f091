"""Makes the runs that a study still lacks, and saves each as it ends."""

import contextlib
import dataclasses
import fcntl
import re
import shlex
import tempfile
from collections.abc import Iterator
from pathlib import Path

from cafetto import document, files, jobs, text
from cafetto.errors import Error
from cafetto.machine import this_machine
from cafetto.options import Placement
from cafetto.progress import Progress
from cafetto.study import occupancy, results
from cafetto.study.applications import APPLICATIONS, OWN_PROGRAM, Extents, spelt
from cafetto.study.command_line import DEFAULT_TIME_LIMIT, Request
from cafetto.study.results import Case, Plan, Run, Study, Timing


def _placement(request: Request, case: Case) -> Placement:
    placement, transport = request.placement, case.transport
    if transport == "none":
        placement = dataclasses.replace(placement, hosts=None, hostfile=None, images_per_node=None)
        # These strategies need MPI's launcher even on one node.
        if case.strategy.lower().startswith(("mpi", "shmem")):
            transport = "auto"
    return dataclasses.replace(placement, transport=None if transport == "auto" else transport)


def _size(plan: Plan, images: int) -> Extents:
    if plan.scaling == "strong" or not plan.size:
        return plan.size
    return APPLICATIONS.get(plan.application, OWN_PROGRAM).grown(plan.size, images)


def command_for(request: Request, case: Case, result_file: str) -> list[str]:
    plan = request.plan
    command = [*_placement(request, case).cafrun(case.images), request.program]
    size = spelt(_size(plan, case.images))
    application = APPLICATIONS.get(plan.application)
    if application is None:
        values = {
            "images": case.images,
            "size": size,
            "steps": plan.steps,
            "comm": case.strategy,
            "json": result_file,
        }
        placeholder = re.compile(r"\{(" + "|".join(values) + r")\}")
        return command + [
            placeholder.sub(lambda found: str(values[found[1]]), word) for word in plan.arguments
        ]
    if size:
        command += [f"--{application.size_option}", size]
    if plan.steps:
        command += [f"--{application.steps_option}", str(plan.steps)]
    if plan.scaling == "weak" and application.takes_decomposition:
        command += ["--decomposition", spelt(application.grid(plan.size, case.images))]
    return [*command, *plan.arguments, "--comm", *shlex.split(case.strategy), "--json", result_file]


def _read_timing(plan: Plan, case: Case, wall_seconds: float, file: Path) -> tuple[Timing, object]:
    application = APPLICATIONS.get(plan.application)
    work = float(case.images if plan.scaling == "weak" else 1)
    size = _size(plan, case.images)
    if application is None and not any("{json}" in word for word in plan.arguments):
        return Timing(wall_seconds, None, work, size), None
    if not file.exists():
        raise Error(f"the run wrote no results; its first host must see {file.parent.parent}")
    own = document.parse(file.read_bytes(), "the run's results")
    seconds = own["seconds"].positive()
    spent = own.get("communication_seconds")
    if application:
        work, size = application.work(own), application.reported_size(own)
    return Timing(
        seconds, min(spent.number(0), seconds) if spent else None, work, size
    ), own.finite()


def _run(request: Request, case: Case, repeat: int, place: occupancy.Occupancy) -> Run:
    # Beside the study's file, which the other hosts are likelier to see than our /tmp.
    with tempfile.TemporaryDirectory(prefix=".cafetto-", dir=request.output.parent) as folder:
        file = Path(folder).resolve() / "result.json"
        outcome = jobs.run(
            command_for(request, case, str(file)), request.time_limit or DEFAULT_TIME_LIMIT
        )
        timing, own, failure = None, None, outcome.failure()
        if failure is None:
            try:
                timing, own = _read_timing(request.plan, case, outcome.seconds, file)
            except Error as error:
                failure = str(error)
    crowded = place.oversubscribed or case.images > (request.cores or case.images)
    command = shlex.join(command_for(request, case, "result.json"))
    return Run(case, repeat, place.hosts, crowded, command, timing, failure, own)


def _start_or_resume(request: Request) -> Study:
    plan, path = request.plan, request.output
    unit = APPLICATIONS.get(plan.application, OWN_PROGRAM).work_unit
    study = Study(this_machine(), shlex.join(["cafetto", *request.words()]), plan, unit, [])
    if not path.exists():
        return study
    saved = results.parse(document.read(path, {results.FORMAT: results.VERSION}))
    # A study may grow, but its runs must stay comparable.
    differences = [
        name
        for name in ("application", "scaling", "size", "steps", "arguments", "placement")
        if getattr(saved.plan, name) != getattr(plan, name)
    ]
    differences += [
        name
        for name in ("images", "transports", "strategies")
        if not set(getattr(saved.plan, name)) <= set(getattr(plan, name))
    ]
    differences += ["repeats"] * (saved.plan.repeats > plan.repeats)
    differences += [
        f"machine.{name}"
        for name in ("processor", "compiler", "cafetto", "settings")
        if getattr(saved.machine, name) != getattr(study.machine, name)
    ]
    if differences:
        raise Error(
            f"{path} holds another study, which differs in {', '.join(differences)}. "
            f"Choose another file with -o, or go on with:\n  {text.printable(saved.command)}"
        )
    return dataclasses.replace(study, machine=saved.machine, runs=saved.runs)


@contextlib.contextmanager
def _sole_writer(path: Path) -> Iterator[None]:
    lock = path.with_name(f".{path.name}.lock")
    with lock.open("w") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Error(f"another study is writing {path}") from None
        except OSError:  # some parallel file systems have no locks
            pass
        try:
            yield
        finally:
            lock.unlink(missing_ok=True)


def _check_placement(request: Request) -> None:
    """Lets cafrun refuse a transport or a host list now, and not in every run."""
    for transport in request.plan.transports:
        images = max(request.plan.images)
        cafrun = _placement(request, Case(images, transport, "")).cafrun(images)
        outcome = jobs.run([*cafrun, "--show", request.program], DEFAULT_TIME_LIMIT)
        if outcome.status != 0:
            raise Error(outcome.errors.partition("\nTry")[0].strip())


def _make_runs(request: Request, study: Study) -> None:
    plan = request.plan
    kept = {(run.case, run.repeat) for run in study.runs if not (request.retry and run.failure)}
    places: dict[tuple[Placement, int], occupancy.Occupancy] = {}
    with Progress(plan.run_count(), len(kept), request.quiet) as progress:
        if study.runs:
            progress.note(
                f"Resuming {request.output}: {len(kept)} of {plan.run_count()} runs are done."
            )
        for case, repeat in plan.schedule():
            if (case, repeat) in kept:
                continue
            label = f"{plan.describe(case)}, repeat {repeat}"
            progress.step(label)
            where = _placement(request, case), case.images
            if where not in places:
                place = occupancy.measure(*where)
                if place is None:
                    progress.note(
                        "The hosts did not tell their cores, so only this machine's count."
                    )
                places[where] = place or occupancy.on_this_machine(case.images)
            run = _run(request, case, repeat, places[where])
            study.runs = [old for old in study.runs if (old.case, old.repeat) != (case, repeat)]
            study.runs.append(run)
            results.save(study, request.output)
            if run.failure:
                progress.note(f"{label} failed: {text.printable(run.failure)[:200]}")


def complete(request: Request) -> Study:
    files.check_writable(request.output)
    if request.output.exists() and not request.output.is_file():
        raise Error(f"cannot resume from {request.output}: it is not a regular file")
    _check_placement(request)
    with _sole_writer(request.output):
        study = _start_or_resume(request)
        _make_runs(request, study)
    return study
