"""Each folder of the core includes only those below it."""

import re

from harness import ROOT

FOLDERS = ["job", "data", "coordination", "lifecycle"]


def test_dependencies_point_one_way():
    includes = [
        (file, FOLDERS.index(file.parent.name), FOLDERS.index(folder))
        for file in (ROOT / "src/core").glob("*/*")
        for folder in re.findall(r'#include "core/(\w+)/', file.read_text())
    ]
    assert includes
    assert [file for file, own, included in includes if included > own] == []
