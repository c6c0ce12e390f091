"""The real protocols on a simulated network; tests/simulation/ has the programs."""

import math

import pytest
from harness import run, succeed

MUTANTS = [
    "confirmation",
    "atomics",
    "promise",
    "all-clear",
    "marks",
    "phases",
    "landing",
    "node-mate",
    "adapter",
]


def simulation(cafetto, program, **options):
    return [cafetto.tool("cafetto-simulate"), program, *(f"{k}={v}" for k, v in options.items())]


@pytest.mark.parametrize("adapter", [0, 1])
@pytest.mark.parametrize(("images", "per_node"), [(4, 1), (5, 1), (7, 2)])
def test_ordering(cafetto, images, per_node, adapter):
    options = {"images": images, "per_node": per_node, "adapter": adapter, "runs": 3200}
    assert succeed(simulation(cafetto, "litmus", **options)).stdout == "3200 runs\n"


@pytest.mark.parametrize("mutant", MUTANTS)
def test_litmus_runs_miss_each_wait(cafetto, mutant):
    options = {"images": 7, "per_node": 2, "adapter": int(mutant == "adapter"), "runs": 100000}
    done = run(simulation(cafetto, "litmus", mutant=mutant, **options))
    assert done.returncode == 1
    assert ("atomics out of order" if mutant == "atomics" else "a stale value") in done.stderr


@pytest.mark.parametrize(("images", "per_node", "victims"), [(4, 1, 3), (13, 1, 5), (12, 3, 4)])
def test_survivors_agree_whenever_images_die(cafetto, images, per_node, victims):
    for seed in range(1, 41):
        options = {"images": images, "per_node": per_node, "victims": victims, "seed": seed}
        done = succeed(simulation(cafetto, "kills", **options))
        assert done.stdout == f"{images - victims} survivors agree\n"


@pytest.mark.parametrize(("images", "per_node"), [(700, 1), (1024, 16)])
def test_no_image_handles_more_than_a_logarithm_of_messages(cafetto, images, per_node):
    done = succeed(simulation(cafetto, "scale", images=images, per_node=per_node))
    rows = [line.split() for line in done.stdout.splitlines()]
    assert [rows[0][0], rows[-1][0]] == ["start", "deadlock"]
    for name, _, sent, received, _ in rows:
        assert max(int(sent), int(received)) <= 7 * math.log2(images), name
