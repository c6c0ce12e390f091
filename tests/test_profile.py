"""What cafrun --profile records."""

import json
import os
import shutil

import pytest
from harness import TESTS, line_marked, succeed
from toolchains import using_compiler, using_mpi

GETS = '"gets" <é>'


def profile(cafetto, folder, *arguments, compiler=12, flags=(), nodes=(), images=3):
    program = cafetto.program("profiled", flags=("-g", "-O2", *flags), env=using_compiler(compiler))
    done = cafetto.cafrun(
        images, "--profile", folder, *nodes, program, *arguments, env=using_mpi("mpich")
    )
    files = sorted(folder.glob("image-?.json")) if folder.is_dir() else []
    return done, [json.loads(file.read_text()) for file in files]


def site(image, mark):
    (found,) = [s for s in image["sites"] if s["line"] == line_marked("profiled", mark)]
    assert found["file"].endswith("profiled.f90")
    assert found["source"].endswith(mark)
    return found


def test_sources_by_a_relative_path_and_what_was_done_with_their_loops(cafetto, tmp_path):
    (tmp_path / "build").mkdir()
    shutil.copy(TESTS / "programs/profiled.f90", tmp_path)
    for compiler in (12, "flang"):
        command = [cafetto.tool("caf"), "-g", "../profiled.f90"]
        succeed(command, cwd=tmp_path / "build", env=using_compiler(compiler))
        done = cafetto.cafrun(2, "--profile", "p", tmp_path / "build/a.out", cwd=tmp_path)
        assert done.returncode == 0
        gets = site(json.loads((tmp_path / "p/image-1.json").read_text()), GETS)
        assert gets["remarks"][0].startswith("a(i)[next]: found before the loop")
    succeed([cafetto.tool("cafetto"), "report", "p", "-o", "p.html"], cwd=tmp_path)
    assert "caf: a(i)[next]: found before the loop" in (tmp_path / "p.html").read_text()


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"compiler": "flang", "flags": ("-fno-unroll-loops",)},
        {"compiler": 16, "nodes": ("--images-per-node", 2)},
        {"flags": ("--direct", "-flto")},
        {"compiler": 15, "flags": ("--direct",)},
    ],
    ids=["12", "flang", "16 across nodes", "12 direct and inlined", "15 direct"],
)
def test_counts_bytes_and_waiting(cafetto, tmp_path, options):
    done, images = profile(cafetto, tmp_path / "new/folder", **options)
    assert (done.returncode, done.stderr) == (0, "")
    assert [(i["version"], i["image"], i["ending"]) for i in images] == [
        (1, number, "normal") for number in (1, 2, 3)
    ]
    second = images[1]
    gets, puts = site(second, GETS), site(second, "puts")
    assert (gets["operation"], gets["count"], gets["sizes"]) == ("get", 1000, {"8": 1000})
    assert gets["network_count"] == (1000 if "nodes" in options else 0)
    assert (puts["bytes"], puts["sizes"], puts["first_targets"]) == (12000, {"4096": 3}, [3])
    assert (site(second, "sums")["operation"], site(second, "sums")["bytes"]) == ("co_sum", 8)
    assert second["traffic"] == [
        {"image": 3, "put_count": 3, "put_bytes": 12000, "get_count": 1000, "get_bytes": 8000}
    ]
    assert site(second, "waits")["category"] == "waiting"
    assert site(second, "waits")["seconds"] > site(images[0], "waits")["seconds"]
    waiting = sum(s["seconds"] for s in second["sites"] if s["category"] == "waiting")
    assert sum(second["timeline"]["waiting"]) == pytest.approx(waiting)
    assert waiting < second["seconds"]


@pytest.mark.parametrize("nodes", [(), ("--images-per-node", 1)], ids=["one machine", "nodes"])
def test_it_survives_error_stop(cafetto, tmp_path, nodes):
    done, images = profile(cafetto, tmp_path, "fail", nodes=nodes)
    assert done.returncode == 7
    assert [(image["ending"], site(image, GETS)["count"]) for image in images] == [
        ("error", 1000)
    ] * 3


def test_a_name_that_is_not_utf_8_costs_only_its_letter(cafetto, tmp_path):
    program = tmp_path / os.fsdecode(b'"caf\xe9"\t\xc3\xa9')
    program.symlink_to(cafetto.program("profiled", flags=("-g", "-O2"), env=using_compiler(12)))
    assert cafetto.cafrun(2, "--profile", tmp_path, program).returncode == 0
    content = (tmp_path / "image-1.json").read_bytes()
    assert content.startswith(b'{"format":"cafetto-profile","version":1,"run":"')
    assert json.loads(content)["program"].endswith('/"caf\ufffd"\té')


def test_it_replaces_only_an_earlier_profile(cafetto, tmp_path):
    (tmp_path / "image-3.json").write_text('{"format":"cafetto-profile"}')
    (tmp_path / "image-notes.json").write_text("mine")
    _, images = profile(cafetto, tmp_path, images=2)
    assert [image["images"] for image in images] == [2, 2]
    assert (tmp_path / "image-notes.json").read_text() == "mine"


def test_a_folder_that_cannot_be_made_is_refused_at_once(cafetto, tmp_path):
    (tmp_path / "file").write_text("mine")
    done, _ = profile(cafetto, tmp_path / "file")
    assert done.returncode == 1
    assert done.stderr.count("cannot write the profile to") == 1
    assert (tmp_path / "file").read_text() == "mine"
