"""What the runtime keeps for teams. `cafetto bench limits` measures the memory."""

import pytest
from toolchains import using_mpi


@pytest.mark.parametrize("placement", [[], ["--images-per-node", 2]], ids=str)
def test_rounds_of_teams_reuse_what_earlier_ones_left(cafetto, placement):
    program = cafetto.program("team_rounds")
    done = cafetto.cafrun(3, *placement, program, env=using_mpi("mpich"))
    assert done.returncode == 0, done.stderr
    counts = [tuple(map(int, line.split())) for line in done.stdout.splitlines()]
    assert [teams for teams, _ in counts] == [4, 4, 4]
    assert all(addresses < 20 for _, addresses in counts), counts
