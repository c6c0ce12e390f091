"""What cafetto report makes of results, whole or damaged, and how it finds a Python."""

import copy
import json
import random
import re
import sys
from pathlib import Path

import pytest
import samples
from harness import run, succeed

from cafetto import document, report
from cafetto.errors import Error
from cafetto.report import page, perfetto, profile, profile_page
from cafetto.study import results, scaling


def points_of(study):
    curves = scaling.curves(results.parse(document.Field(study, "s.json")))
    return {(point.label, point.case.images): point for curve in curves for point in curve}


def test_efficiency_by_each_definition():
    points = points_of(samples.study({"a": {1: 12, 2: 8, 4: 5, 8: 1}, "mpi": {1: 10, 4: 4, 8: 1}}))
    point = points["a", 4]
    assert point.seconds == 5
    assert point.efficiency == pytest.approx(12 / (4 * 5))
    assert point.serial_efficiency == pytest.approx(10 / (4 * 5))
    assert point.doubling_efficiency == pytest.approx(8 / (2 * 5))
    assert point.against_mpi == pytest.approx(5 / 4)
    assert point.communication == pytest.approx(0.1)
    assert points["mpi", 4].doubling_efficiency is None
    crowded = points["a", 8]
    assert {crowded.efficiency, crowded.serial_efficiency, crowded.doubling_efficiency} == {None}


def test_weak_efficiency_is_against_the_smallest_run_that_worked():
    point = points_of(samples.study({"a": {1: None, 2: 8, 4: 10}}, scaling="weak"))["a", 4]
    assert (point.efficiency, point.serial_efficiency) == (pytest.approx(0.8), None)


@pytest.mark.parametrize(
    "times",
    [{"a": {1: None}}, {"a": {8: 1, 16: 2}}, {"a": {2: 1}, "b": {2: 2}}],
    ids=["all failed", "all oversubscribed", "one image count"],
)
def test_studies_without_efficiency(tmp_path, times):
    (tmp_path / "s.json").write_text(json.dumps(samples.study(times)))
    assert report.main([str(tmp_path / "s.json")]) == 0
    html = (tmp_path / "s.html").read_text()
    assert "Parallel efficiency" not in html
    assert ("<img" in html) != ("lbm crashed" in html)


def test_plots_are_saved_and_projections_labelled(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("m.json").write_text(json.dumps(samples.model("../$a^$")))
    assert report.main(["m.json", "--svg", "plots", "--png", "plots"]) == 0
    assert {path.name for path in Path("plots").iterdir()} == {
        f"{name}.{kind}" for name in ("a", "ranking", "fits") for kind in ("svg", "png")
    }
    assert Path("plots/a.png").read_bytes().startswith(b"\x89PNG")
    assert ">projection<" in Path("plots/a.svg").read_text()
    assert "(projection)<" in Path("plots/ranking.svg").read_text()
    assert ">../$a^$: " in Path("plots/fits.svg").read_text()
    html = Path("m.html").read_text()
    assert html.count("<td>projection</td>") == 3
    assert "off by 12% on average" in html


SAMPLES = {
    "bench": samples.bench(),
    "model": samples.model(),
    "study": samples.study({"a": {1: 2, 2: None}}),
    "profile": samples.halo_profile(1, 3),
}
MISSING = object()
ODD_VALUES = [
    MISSING,
    None,
    True,
    -1,
    0,
    0.5,
    1e-320,
    1e29,
    1e300,
    float("nan"),
    "",
    "\ud800",
    [],
    {},
    [[]],
]


def places(value, path=()):
    members = (
        value.items()
        if isinstance(value, dict)
        else enumerate(value)
        if isinstance(value, list)
        else ()
    )
    for key, member in members:
        yield (*path, key)
        yield from places(member, (*path, key))


def edited(sample, path, value):
    parent = whole = copy.deepcopy(sample)
    for key in path[:-1]:
        parent = parent[key]
    if value is MISSING:
        del parent[path[-1]]
    else:
        parent[path[-1]] = value
    return whole


def load(kind, folder, content):
    (folder / "image-1.json").write_bytes(content)
    return (
        profile.read(folder)
        if kind == "profile"
        else report.read_results(folder / "image-1.json")[1]
    )


@pytest.mark.parametrize("kind", SAMPLES)
def test_a_field_of_the_wrong_type_is_named(tmp_path, kind):
    for path in places(SAMPLES[kind]):
        name = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in path)[1:]
        with pytest.raises(Error, match=re.escape(f"image-1.json: {name}")):
            load(kind, tmp_path, json.dumps(edited(SAMPLES[kind], path, [[]])).encode())


@pytest.mark.parametrize("kind", SAMPLES)
def test_any_edit_is_read_or_refused(tmp_path, kind):
    chance = random.Random(kind)
    paths = list(places(SAMPLES[kind]))
    refused = 0
    for _ in range(250):
        sample = edited(SAMPLES[kind], chance.choice(paths), chance.choice(ODD_VALUES))
        try:
            result = load(kind, tmp_path, json.dumps(sample).encode())
        except Error as error:
            assert re.search(r"image-1\.json: [a-z]", str(error))
            refused += 1
            continue
        if kind == "profile":
            page.render({"p": profile_page.build(result, "trace", profile_page.Charts())}).encode()
            json.loads(perfetto.trace(result), parse_constant=pytest.fail)
        elif kind == "study":
            scaling.summary(result).encode()
    assert 100 < refused < 250


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_by_an_editor_reads_the_same(tmp_path, encoding):
    clean = json.dumps(SAMPLES["study"], indent="\t")
    saved = "\r\n" + clean.replace("\n", "\r\n").replace('"strong"', '"Strong"')
    assert load("study", tmp_path, saved.encode(encoding)) == load(
        "study", tmp_path, clean.encode()
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2', "version is 2, but this Cafetto reads only up to 1"),
        ('"steps": 1', '"steps": 1,5', 'not valid JSON after the field "steps"'),
        ('"steps": 1', '"steps": 1, "steps": 2', 'the field "steps" appears twice'),
        ('"repeat": 2', '"repeat": 1', r"runs\[1\]\.repeat is that of an earlier run"),
        ('crashed"}]}', "cra", 'after the field "failure": the file is cut short'),
    ],
)
def test_damage_is_described(tmp_path, old, new, message):
    with pytest.raises(Error, match=message):
        load("study", tmp_path, json.dumps(SAMPLES["study"]).replace(old, new).encode())


def test_what_is_not_utf_8_is_refused_with_its_line(tmp_path):
    content = json.dumps(SAMPLES["study"]).replace('"steps"', '\n"é": 0, "steps"', 1)
    with pytest.raises(Error, match=r"json:2: not valid UTF-8: .* Save the file as UTF-8"):
        load("study", tmp_path, content.encode("latin-1"))


def test_a_python_that_does_not_suit_is_named(cafetto, tmp_path):
    (tmp_path / "s.json").write_text(json.dumps(SAMPLES["study"]))
    bare = tmp_path / "python3"
    bare.write_text(f'#!/bin/sh\nexec "{sys.executable}" -S "$@"\n')
    bare.chmod(0o755)

    def complaint(python, *words):
        done = run([cafetto.tool("cafetto"), *words], cwd=tmp_path, env={"CAFETTO_PYTHON": python})
        assert (done.returncode, done.stdout) == (1, "")
        return done.stderr

    lacking = f"{sys.executable} has no module "
    assert lacking + "matplotlib. Install" in complaint(str(bare), "report", "s.json")
    assert lacking + "numpy. Install" in complaint(str(bare), "model", "machines")
    assert "there is no program 'cobra'" in complaint("cobra", "report", "s.json")


@pytest.mark.parametrize("command", ["bench", "study", "report"])
def test_manual_page_has_every_option(cafetto, command):
    usage = succeed([cafetto.tool("cafetto"), command, "--help"]).stdout
    manual = "".join(p.read_text() for p in cafetto.prefix.glob("share/man/man1/cafetto*.1"))
    option = re.compile(r"(?<![\w-])--[a-z][\w-]*")
    listed = [line.split("  ")[1] for line in usage.splitlines() if line.startswith("  -")]
    assert set(option.findall(" ".join(listed))) <= set(
        option.findall(re.sub(r"\\f.|\\", "", manual))
    )
