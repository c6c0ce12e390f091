"""The commands of `cafetto model`."""

import argparse
from dataclasses import replace

from cafetto import files
from cafetto.bench import results as bench_results
from cafetto.errors import UsageError
from cafetto.machine import this_machine
from cafetto.model import check, machines, papers, results, summary
from cafetto.model.costs import Kernel
from cafetto.model.machines import PRESETS, MachineModel
from cafetto.model.options import GIVEN, parse, pattern_fields
from cafetto.model.patterns import PATTERNS
from cafetto.model.results import ModelResult, Parameter
from cafetto.model.scaling import Problem, image_counts

PROJECTION_NOTE = (
    "A projection goes beyond what was measured. It assumes a network without contention, and"
    " nodes without noise."
)


def _measured_machine(options: argparse.Namespace) -> MachineModel:
    named = [(str(path), bench_results.read(path)) for path in options.files]
    return machines.from_results(named, options.streams, options.implementation)


def _chosen_machine(options: argparse.Namespace) -> MachineModel:
    if bool(options.files) == bool(options.machine):
        raise UsageError("give either --from with a result of `cafetto bench`, or --machine")
    if options.machine:
        machine = machines.from_preset(options.machine, options.streams)
    else:
        machine = _measured_machine(options)
    given = {name: getattr(options, name) for name in (*GIVEN, "images_per_node")}
    return machine.with_given({name: value for name, value in given.items() if value})


def _about(machine: MachineModel) -> ModelResult:
    return ModelResult(this_machine(), machine.name, machine.parameters(), machine.fits)


def _predict(name: str, options: argparse.Namespace) -> ModelResult:
    machine = _chosen_machine(options)
    pattern = PATTERNS[name](**{f.name: getattr(options, f.name) for f in pattern_fields(name)})
    kernel = Kernel(options.cell_bytes, options.cell_seconds)
    problem = Problem(name, pattern, kernel, options.size, options.weak, options.decomposition)
    x, y, z = options.decomposition
    images = options.images or x * y * z or machine.node
    ranking = problem.ranking(machine, images)
    wanted = ranking[0] if ranking else problem.refuse(images)
    base = replace(problem, fixed=(0, 0, 0)).best(machine, options.baseline)
    counts = image_counts(machine.node, images, options.up_to)
    rankings = (ranking if n == images else problem.ranking(machine, n) for n in counts)
    points = [each[0] for each in rankings if each]

    result = _about(machine)
    result.series.append(problem.series(points, base))
    result.ranking.extend(problem.with_efficiency(ranking, base))
    if kernel.seconds_per_cell:
        result.parameters.append(Parameter("cell_time", kernel.seconds_per_cell, "s", "given"))
    else:
        origin = "published" if name == "lbm" else "assumed"
        origin = origin if kernel.bytes_per_cell == pattern.bytes_per_cell else "given"
        result.parameters.append(Parameter("cell_bytes", kernel.bytes_per_cell, "B", origin))
        bound = machine.memory_bandwidth(machine.node) / kernel.bytes_per_cell
        result.notes.append(f"Memory bounds a node at {bound / 1e6:.1f} million updates a second.")
    kind = "Projection" if wanted.projection else "Prediction"
    rate = problem.cells_per_second(wanted) / 1e6
    result.notes.append(f"{kind} for -n {images}: {rate:.1f} million cells a second.")
    if points[-1].images < counts[-1] and not x * y * z:
        result.notes.append(f"The problem cannot be divided among {counts[-1]} images.")
    if any(point.projection for point in points):
        result.notes.append(PROJECTION_NOTE)
    return result


def _papers(fit_up_to: int) -> ModelResult:
    result = ModelResult(this_machine(), "Darter and Blue Waters")
    result.parameters.append(Parameter("images_per_node", papers.NODE, "", "assumed"))
    for table in papers.TABLES:
        series, parameters = papers.hold_against(table, fit_up_to)
        result.series.append(series)
        result.parameters.extend(parameters)
    result.notes.append(f"Each table is fitted up to {fit_up_to} cores. {PROJECTION_NOTE}")
    return result


def _check(options: argparse.Namespace) -> tuple[ModelResult, bool]:
    machine, series = check.run(options)
    result = _about(machine)
    result.series.append(series)
    met = all(abs(point.error or 0) <= check.TOLERANCE for point in series.points)
    verdict = "met" if met else "MISSED"
    result.notes.append(f"The target is an error within {check.TOLERANCE:.0%}: {verdict}")
    return result, met


def main(argv: list[str]) -> int:
    command, options = parse(argv)
    if command == "machines":
        presets = (machines.from_preset(name, "2x19") for name in PRESETS)
        print("\n\n".join(summary.parameter_table(m.name, m.parameters()) for m in presets))
        return 0
    if options.output:
        files.check_writable(options.output)
        if any(
            options.output.resolve() == path.resolve() for path in vars(options).get("files", [])
        ):
            raise UsageError(f"--output would replace the input {options.output}")
    met = True
    if command == "fit":
        result = _about(_measured_machine(options))
    elif command == "papers":
        result = _papers(options.fit_up_to)
    elif command == "check":
        result, met = _check(options)
    else:
        result = _predict(command, options)
    if options.output:
        results.write(options.output, result)
    print(summary.describe(result))
    return int(not met)
