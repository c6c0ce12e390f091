"""The advice on real programs, from their own profiles."""

import re

import pytest
from harness import TESTS, line_marked, succeed

from cafetto import report


@pytest.fixture
def summary_of(cafetto, tmp_path, monkeypatch, capsys):
    # Shares of time depend on the machine's load, so only made-up profiles test that limit.
    monkeypatch.setattr("cafetto.report.advice._NOTICEABLE_SHARE", 0)

    def summary(images, *command):
        succeed([cafetto.tool("cafrun"), "-n", images, "--profile", tmp_path, *command])
        assert report.main([str(tmp_path)]) == 0
        return capsys.readouterr().out

    return summary


def advice_in(summary):
    return re.findall(r"^(\S+:\d+): (\w+)", summary, re.M)


@pytest.mark.parametrize(
    ("habit", "advice", "cure"),
    [
        ("elements", "Element", "section"),
        ("barriers", "SYNC", "neighbours"),
        ("same-order", "Every", "ring-order"),
        ("temporaries", "Allocation", "kept"),
    ],
)
def test_a_habit_gets_its_advice_and_its_cure_none(cafetto, summary_of, habit, advice, cure):
    program = cafetto.compile(TESTS / "programs/habits.f90", flags=("-O2", "-g"))
    place = f"habits.f90:{line_marked('habits', habit)}"
    assert advice_in(summary_of(4, program, habit)) == [(place, advice)]
    assert advice_in(summary_of(4, program, cure)) == []
