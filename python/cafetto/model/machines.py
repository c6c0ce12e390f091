"""A machine as the model sees it: from benchmark results, or from a paper."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from cafetto.bench import plan
from cafetto.bench.results import BenchResult
from cafetto.errors import Error
from cafetto.model.fitting import fit_link
from cafetto.model.results import Fit, Parameter

GB = 1e9
US = 1e-6
LINKS = ("intra", "inter")
# The copy benchmark for each kind of kernel. That for 2x19 is compiled as cafetto-lbm's kernel is.
STREAMS = {"2": "2", "2x19": "2x19-prefetched"}
UNITS = {
    "images_per_node": "",
    "memory_bandwidth": "B/s",  # of a full node, write-allocate included
    "intra_latency": "s",
    "intra_bandwidth": "B/s",  # for all of a node's images; messages move at half of it
    "inter_latency": "s",
    "inter_bandwidth": "B/s",  # of one node, both directions together
}
# For a link that was not measured: 100 Gbit/s in each direction, and a typical shared memory.
ASSUMED_LATENCY = {"intra": 1 * US, "inter": 2 * US}
ASSUMED_NETWORK = 25 * GB


@dataclass(frozen=True)
class MachineModel:
    name: str
    values: dict[str, tuple[float, str]]  # for each key of UNITS: the value and its origin
    # The share of the full bandwidth that so many images of a node reach.
    saturation: dict[int, float] = field(default_factory=dict)
    measured_images: int = 0  # Anything larger is a projection.
    fits: list[Fit] = field(default_factory=list)

    def __getitem__(self, name: str) -> float:
        return self.values[name][0]

    @property
    def node(self) -> int:
        return int(self["images_per_node"])

    def memory_bandwidth(self, images: int) -> float:
        """For so many images on one node; linear between the known counts."""
        counts, shares = zip((0, 0.0), *sorted((self.saturation or {1: 1.0}).items()), strict=True)
        return self["memory_bandwidth"] * float(np.interp(images, counts, shares))

    def with_given(self, given: dict[str, float]) -> "MachineModel":
        """A machine that was changed by hand was not measured."""
        values = self.values | {name: (value, "given") for name, value in given.items()}
        return replace(self, values=values, measured_images=0 if given else self.measured_images)

    def parameters(self) -> list[Parameter]:
        listed = [Parameter(name, self[name], UNITS[name], self.values[name][1]) for name in UNITS]
        origin = self.values["memory_bandwidth"][1]
        return listed + [
            Parameter(f"memory_bandwidth_of_{count}", self.memory_bandwidth(count), "B/s", origin)
            for count in sorted(self.saturation)
            if count < self.node
        ]


def _complete(
    name: str, known: dict[str, tuple[float, str]], memory: dict[int, float], origin: str
) -> MachineModel:
    """Assumes what is missing. Within a node, Sembritzki et al. saw half the memory's bandwidth."""
    full = memory[max(memory)]
    assumed = {f"{link}_latency": latency for link, latency in ASSUMED_LATENCY.items()}
    assumed |= {"intra_bandwidth": full / 2, "inter_bandwidth": ASSUMED_NETWORK}
    values = {key: (value, "assumed") for key, value in assumed.items()}
    values |= {"memory_bandwidth": (full, origin), **known}
    return MachineModel(name, values, {count: rate / full for count, rate in memory.items()})


@dataclass(frozen=True)
class Preset:
    """Bandwidths are in GB/s, each with its origin. The papers give latencies only as plots."""

    node: int
    memory: dict[str, dict[int, float]]  # by the streams, then by the number of images
    memory_origin: str
    network: float
    network_origin: str


def _from_channels(rate: float) -> dict[str, dict[int, float]]:
    """Three quarters of the peak of eight DDR3 channels, reached by eight images."""
    return {streams: {8: 0.75 * 8 * 8 * rate} for streams in STREAMS}


_LIMA = {"2": {2: 29.6, 12: 40.1, 24: 41.1}, "2x19": {2: 16.1, 12: 38.3, 24: 38.9}}
_XE6 = {"2": {2: 18.5, 12: 51.9, 24: 54.1}, "2x19": {2: 8.4, 12: 39.3, 24: 51.9}}
PRESETS = {
    # Sembritzki et al., tables 1 and 2; Lima's 24 are hardware threads
    "lima": Preset(24, _LIMA, "published", 6, "published"),
    "xe6": Preset(24, _XE6, "published", 10, "published"),
    # Fanfarillo et al., section 4.2
    "yellowstone": Preset(16, _from_channels(1.6), "assumed", 13.6, "published"),
    # Mallinson et al., table 1; Spruce has the same kind of InfiniBand as Yellowstone
    "archer": Preset(24, _from_channels(1.833), "assumed", 20, "assumed"),
    "spruce": Preset(20, _from_channels(1.866), "assumed", 13.6, "assumed"),
}


def from_preset(name: str, streams: str) -> MachineModel:
    preset = PRESETS[name]
    known = {
        "images_per_node": (float(preset.node), "published"),
        "inter_bandwidth": (preset.network * GB, preset.network_origin),
    }
    memory = {count: rate * GB for count, rate in preset.memory[streams].items()}
    return _complete(name, known, memory, preset.memory_origin)


def _memory_bandwidths(result: BenchResult, streams: str) -> dict[int, float]:
    """By the number of images."""
    rates = {
        item.test: item.bytes_per_second
        for item in result.measurements
        if (item.group, item.implementation) == ("memory", "cafetto") and item.bytes_per_second
    }
    tests = {n: plan.memory_test(STREAMS[streams], n) for n in range(1, result.nodes[0] + 1)}
    return {count: rates[test] for count, test in tests.items() if test in rates}


def _ring_timings(result: BenchResult, link: str, implementation: str) -> list[tuple[int, float]]:
    wanted = ("ring", plan.ring_test("push", link), implementation)
    return [
        (item.bytes * result.nodes[0], item.median)
        for item in result.measurements
        if (item.group, item.test, item.implementation) == wanted and item.bytes
    ]


def from_results(
    named: Sequence[tuple[str, BenchResult]], streams: str, implementation: str = "cafetto"
) -> MachineModel:
    """Each parameter comes from the first result that has it; the node's size with the memory."""
    known: dict[str, tuple[float, str]] = {}
    memory: dict[int, float] = {}
    fits: dict[str, Fit] = {}
    for name, result in named:
        if result.oversubscribed:
            raise Error(f"{name}: oversubscribed is true, so its times do not describe the machine")
        if len(set(result.nodes)) > 1:
            raise Error(f"{name}: nodes must all have the same number of images")
        if not memory:
            memory = _memory_bandwidths(result, streams)
            known["images_per_node"] = (result.nodes[0], "measured")
        for link in LINKS:
            if link not in fits and (timings := _ring_timings(result, link, implementation)):
                fits[link] = fit_link(link, timings)
                known[f"{link}_latency"] = (fits[link].latency, "fitted")
                known[f"{link}_bandwidth"] = (fits[link].bandwidth, "fitted")
    if not memory or not fits:
        lacking = f"ring shift by {implementation}" if memory else f"copy with {streams} streams"
        names = ", ".join(name for name, _ in named)
        raise Error(f"{names}: measurements has no {lacking}; run `cafetto bench memory ring`")
    model = _complete(named[0][1].machine.host, known, memory, "measured")
    largest = max(result.images for _, result in named)
    return replace(model, measured_images=largest, fits=list(fits.values()))
