"""`cafetto report`: a profile, or results of bench, model and study, as one web page."""

import argparse
import importlib
import shlex
import stat
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from cafetto import document, files, text
from cafetto.errors import Error, UsageError, missing_module
from cafetto.options import Parser
from cafetto.report import page, perfetto, profile, profile_page

_DESCRIPTION = """Prints a summary and writes one self-contained web page. INPUT is a folder written
by `cafrun --profile`, or a file written by `cafetto bench`, `model` or `study`."""
_COMMANDS = ("bench", "model", "study")


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = Parser("report", _DESCRIPTION)
    add = parser.add_argument
    add("inputs", nargs="+", type=Path, metavar="INPUT", help="several share one page")
    add(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help="default: DIR/report.html, or the first file's name with .html",
    )
    add("--svg", type=Path, metavar="DIR", help="also save each plot as SVG")
    add("--png", type=Path, metavar="DIR", help="the same as PNG")
    options = parser.parse_intermixed_args(argv)
    first = options.inputs[0]
    if options.output is None:
        options.output = first / "report.html" if first.is_dir() else first.with_suffix(".html")
    return options


def read_results(path: Path) -> tuple[str, object]:
    """The command that wrote the file, and what its module `results` makes of it."""
    readers = {name: importlib.import_module(f"cafetto.{name}.results") for name in _COMMANDS}
    versions = {reader.FORMAT: reader.VERSION for reader in readers.values()}
    root = document.read(path, {**versions, profile.FORMAT: profile.VERSION})
    kind = root["format"].choice([*versions, profile.FORMAT])
    if kind == profile.FORMAT:
        raise UsageError(f"{path} is one image's profile; give its folder, {path.parent}")
    name = kind.removeprefix("cafetto-")
    return name, readers[name].parse(root)


def _check_output(output: Path, inputs: Sequence[Path]) -> None:
    files.check_writable(output)
    is_input = output.exists() and any(map(output.samefile, inputs))
    if is_input or output.suffix.lower() == ".json":
        raise Error(f"will not write a page over results: give -o another name than {output}")


def _profile_charts(
    run: profile.Profile, folders: Mapping[str, Path | None], prefix: str
) -> profile_page.Charts:
    """A cluster may lack matplotlib, and the tables and the advice are of use without it."""
    try:
        from cafetto.report import plots, profile_charts
    except ModuleNotFoundError as error:
        if any(folders.values()):
            raise
        print(f"cafetto report: the page has no charts: {missing_module(error)}", file=sys.stderr)
        return profile_page.Charts()
    return profile_charts.draw(run, plots.Plots(folders, prefix))


def main(argv: Sequence[str]) -> int:
    options = _parse(argv)
    output: Path = options.output
    result_files = [path for path in options.inputs if not stat.S_ISDIR(path.stat().st_mode)]
    results = {path: read_results(path) for path in result_files}
    _check_output(output, options.inputs)
    profiles = {path: profile.read(path) for path in options.inputs if path.is_dir()}
    folders = {"svg": options.svg, "png": options.png}
    parts, written = {}, [output]
    for number, path in enumerate(dict.fromkeys(options.inputs), 1):
        prefix = f"{number}-" if len(options.inputs) > 1 else ""
        if path in profiles:
            # A page on a device such as /dev/stdout has nothing beside it.
            beside = output if output.is_file() or not output.exists() else path / "report"
            trace = beside.with_name(f"{beside.stem}.{prefix}perfetto.json")
            files.write_atomically(trace, perfetto.trace(profiles[path]))
            written.append(trace)
            charts = _profile_charts(profiles[path], folders, prefix)
            parts[str(path)] = profile_page.build(profiles[path], trace.name, charts)
        else:
            from cafetto.report.plots import Plots

            name, result = results[path]
            builder = importlib.import_module(f"cafetto.report.{name}_page")
            parts[str(path)] = builder.build(result, Plots(folders, prefix))
    files.write_atomically(output, page.render(parts))
    print(*(part.summary for part in parts.values()), sep="\n\n")
    written += dict.fromkeys(filter(None, folders.values()))
    print("\nWrote", ", ".join(text.printable(shlex.quote(str(path))) for path in written))
    return 0
