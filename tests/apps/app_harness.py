"""Runs the installed applications and reads what they write."""

import json
import os
import pty
import re
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import pytest
from harness import Installation, started

STRATEGIES = ["sections", "buffered", "mpi", "mpi-rma", "shmem", "shmem-sections"]
NOT_BUILT = "this build has no library for the strategy"
_numbers = count()


def launch_options(arguments, per_node=None):
    """Leaves out MPI's launcher where nothing needs it, since it takes longer than most tests."""
    if per_node:
        return ["--images-per-node", per_node]
    needs_mpi = any(re.match("(--comm=)?(mpi|shmem)", str(word)) for word in arguments)
    return [] if needs_mpi else ["--transport", "none"]


@dataclass
class Applications:
    installation: Installation
    scratch: Path

    def command(self, name, *arguments, images=1, per_node=None):
        nodes = launch_options(arguments, per_node)
        program = self.installation.tool(f"cafetto-{name}")
        return [self.installation.tool("cafrun"), "-n", images, *nodes, program, *arguments]

    def run(self, name, *arguments, images=1, per_node=None, **options):
        """Skips the test if the strategy's optional library was left out of the build."""
        words = self.command(name, *arguments, images=images, per_node=per_node)
        done = self.installation.cafrun(*words[2:], **options)
        if NOT_BUILT in done.stderr:
            pytest.skip(done.stderr.strip())
        return done

    def results(self, name, *arguments, **options):
        """The --json output of a run that must succeed."""
        path = self.scratch / f"results-{next(_numbers)}.json"
        done = self.run(name, *arguments, "--json", path, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(path.read_text())

    def refusal(self, name, *arguments, images=2, **options):
        """The one message of a run that must be refused as bad input."""
        done = self.run(name, *arguments, images=images, **options)
        assert done.returncode == 2, done.stdout + done.stderr
        messages = [line for line in done.stderr.splitlines() if line.startswith("cafetto-")]
        assert len(messages) == 1, done.stderr
        return messages[0]

    def on_terminal(self, name, *arguments, images=2):
        """What a short run writes to standard error when that is a terminal."""
        screen, terminal = pty.openpty()
        try:
            with started(self.command(name, *arguments, images=images), stderr=terminal) as process:
                process.communicate(timeout=60)
            assert process.returncode == 0
            os.write(terminal, b"\n")  # So that the read cannot block.
            return os.read(screen, 1 << 16).decode()
        finally:
            os.close(screen)
            os.close(terminal)


@dataclass
class Snapshot:
    """Arrays are indexed [i, j, k], and vectors [i, j, k, component]."""

    cells: dict
    points: dict
    origin: tuple
    spacing: tuple
    time: float


def read_vtk(path):
    """Reads a .pvti file, or the last one in a folder, with VTK's own reader."""
    from vtkmodules.util.numpy_support import vtk_to_numpy
    from vtkmodules.vtkIOXML import vtkXMLPImageDataReader

    if path.is_dir():
        path = max(path.glob("*.pvti"))
    reader = vtkXMLPImageDataReader()
    reader.SetFileName(str(path))
    reader.Update()
    image = reader.GetOutput()
    assert reader.GetErrorCode() == 0
    assert image.GetNumberOfCells() > 0

    def arrays(data, shape):
        found = {}
        for number in range(data.GetNumberOfArrays()):
            flat = vtk_to_numpy(data.GetArray(number))
            grid = flat.reshape(*reversed(shape), *flat.shape[1:]).swapaxes(0, 2)
            found[data.GetArrayName(number)] = grid.copy()
        return found

    points = image.GetDimensions()
    return Snapshot(
        arrays(image.GetCellData(), [max(1, n - 1) for n in points]),
        arrays(image.GetPointData(), points),
        image.GetOrigin(),
        image.GetSpacing(),
        image.GetFieldData().GetArray("TimeValue").GetValue(0),
    )
