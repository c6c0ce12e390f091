"""Follows docs/tutorial.md: its listings are the examples, and its commands print what it says."""

import os
import re
import shutil

import pytest
from harness import ROOT, succeed
from test_hosts import CLUSTER, can_make_hosts
from toolchains import using_mpi

PAGE = (ROOT / "docs/tutorial.md").read_text()
EXAMPLES = ROOT / "examples/tutorial"


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```$", PAGE, re.MULTILINE | re.DOTALL)


def steps(session):
    """Each command of a console block, with the lines that it prints."""
    for step in re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]:
        command, *printed = step.splitlines()
        yield command, printed


def test_listings_are_the_examples():
    assert sorted(blocks("fortran")) == sorted(p.read_text() for p in EXAMPLES.glob("*.f90"))


@pytest.mark.parametrize("session", blocks("console"), ids=lambda text: list(steps(text))[-1][0])
def test_session(cafetto, tmp_path, session):
    env = {"PATH": f"{cafetto.prefix}/bin:{os.environ['PATH']}"}
    if "--hosts" in session or "--images-per-node" in session:
        env |= using_mpi("openmpi")
    if "--hosts" in session and not can_make_hosts():
        pytest.skip("making network namespaces needs root and iproute2")
    folder = shutil.copytree(EXAMPLES, tmp_path / "tutorial")
    for command, printed in steps(session):
        cluster = [CLUSTER] if "--hosts" in command else []
        done = succeed([*cluster, "sh", "-c", command], cwd=folder, env=env)
        assert sorted(done.stdout.splitlines()) == sorted(printed)  # images print in any order
