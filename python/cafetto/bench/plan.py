"""Which cases the suite runs. bench/suite/cases.f90 describes the members of a Spec."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import astuple, dataclass, replace

from cafetto.grids import Triple, factorizations

WORD = 8
CONTIGUOUS_STYLES = ("whole-array", "assumed-shape", "explicit-shape")
BLOCK_STYLES = ("blocks", "blocks-in-call", "call-per-block")
COPIES = {"2": (1, "plain"), "2x19": (19, "plain"), "2x19-prefetched": (19, "prefetch")}


@dataclass(frozen=True)
class Spec:
    kind: str
    operation: str = "-"
    pattern: str = "-"
    pairs: str = "one"
    sync: str = "images"
    length: int = 1
    block: int = 1
    stride: int = 1
    buffers: int = 1
    slots: int = 1
    grid: Triple = (1, 1, 1)
    node: int = 1
    active: int = 1

    def line(self) -> str:
        *before, grid, node, active = astuple(self)
        return " ".join(map(str, [*before, *grid, node, active]))

    def for_mpi(self) -> "Spec":
        """Messages have one form for many coarray statements, which is then timed only once."""
        if self.kind == "pingpong" and self.pattern != "elements":
            plain = replace(self, operation="put", pattern="blocks", sync="images")
            has_gaps = self.block != self.stride
            return plain if has_gaps else replace(plain, block=self.length, stride=self.length)
        if self.kind in ("pingpong", "ring", "halo", "producer"):
            return replace(self, operation="put", sync="images")
        return self


@dataclass(frozen=True)
class Case:
    test: str
    spec: Spec
    bytes: int = 0
    traffic: int = 0  # the bytes that count towards the bandwidth
    operations: int = 1  # in one repetition


@dataclass(frozen=True)
class Scope:
    nodes: list[int]
    full: bool
    max_bytes: int
    cold_bytes: int  # enough to overflow a node's caches

    @property
    def images(self) -> int:
        return sum(self.nodes)

    @property
    def is_even(self) -> bool:
        return len(set(self.nodes)) == 1

    def lengths(self, first: int, last: int, step: int) -> list[int]:
        """Powers of two within the size limit. A full run has all, and others every `step`th."""
        last = min(last, (self.max_bytes // WORD).bit_length() - 1)
        powers = [*range(first, last, 1 if self.full else step), last]
        return [1 << power for power in powers if power >= first]

    def grid(self) -> Triple:
        return min(factorizations(self.images), key=sum)

    def links(self) -> list[tuple[str, str, int]]:
        """Each ring's name, its kind, and the images that it takes to be on a node."""
        if not self.is_even:
            return [("mixed", "intra", self.images)]
        node = self.nodes[0]
        present = {"intra": node > 1, "inter": len(self.nodes) > 1}
        return [(link, link, node) for link in present if present[link]]


def _pingpong(test: str, length: int, block: int = 0, stride: int = 0, **members: str) -> Case:
    spec = Spec(
        "pingpong",
        members["operation"],
        members["pattern"],
        members.get("pairs", "one"),
        members.get("sync", "images"),
        length,
        block or length,
        stride or block or length,
    )
    return Case(test, spec, WORD * length, WORD * length, operations=2)


def _layouts(scope: Scope, usual: bool) -> Iterator[tuple[str, str, int, int, int]]:
    """Rows of: label, style, length, block, stride."""
    for length in scope.lengths(0, 22, 2) if usual else scope.lengths(0, 18, 6):
        yield "contiguous", "contiguous", length, 0, 0
    if not usual:
        return
    for style, length in itertools.product(CONTIGUOUS_STYLES, scope.lengths(0, 12, 12)):
        yield style, style, length, 0, 0
    for block in (1, 8, 64, 512) if scope.full else (8,):
        for length in scope.lengths(max(block.bit_length(), 6), 18 if scope.full else 12, 6):
            for style in BLOCK_STYLES:
                yield f"{style} block={block}", style, length, block, block
            yield f"alternate-blocks block={block}", "blocks", length, block, 2 * block
    for stride in (128, 64, 32, 16, 8, 4, 2, 1) if scope.full else (128, 16, 2):
        styles = ("strided", "strided-in-call") if scope.full or stride == 2 else ("strided",)
        for style, length in itertools.product(
            styles, scope.lengths(6, 15, 3 if stride == 2 else 9)
        ):
            yield f"{style} stride={stride}", style, length, 1, stride


def transfer(scope: Scope) -> Iterator[Case]:
    pairings = ("one", "all", "crossed") if scope.images >= 4 else ("one",)
    for operation, pairs, sync in itertools.product(("put", "get"), pairings, ("images", "all")):
        usual = scope.full or (pairs, sync) == ("one", "images")
        for label, style, *shape in _layouts(scope, usual):
            test = f"{operation} {label} pairs={pairs} sync={sync}"
            yield _pingpong(
                test, *shape, operation=operation, pattern=style, pairs=pairs, sync=sync
            )


def elements(scope: Scope) -> Iterator[Case]:
    for operation, style in itertools.product(("put", "get"), ("contiguous", "elements")):
        for length in scope.lengths(0, 12, 6):
            yield _pingpong(f"{operation} {style}", length, operation=operation, pattern=style)


def sync(scope: Scope) -> Iterator[Case]:
    yield Case("sync all", Spec("sync", pattern="all"))
    yield Case("sync images pairwise", Spec("sync", pattern="pairwise"))
    for pattern, reaches in {"ring": (1, 2, 6), "random": (1, 2, 6), "grid": (1, 2)}.items():
        for reach in reaches:
            if reach == 1 or 2 * reach < scope.images:
                spec = Spec("sync", pattern=pattern, block=reach, grid=scope.grid())
                yield Case(f"sync images {pattern} reach={reach}", spec)
    for operation in ("critical", "lock"):
        spec = Spec("operation", operation, pairs="all")
        yield Case(f"{operation} by all", spec, operations=scope.images)


def halo(scope: Scope) -> Iterator[Case]:
    for operation, meeting in itertools.product(("put", "get"), ("images", "all")):
        for side in (10, 50, 100, 150):
            if (face := WORD * side**2) <= scope.max_bytes:
                spec = Spec("halo", operation, sync=meeting, length=side, grid=scope.grid())
                yield Case(f"halo {operation} sync={meeting}", spec, face, 6 * face)


def memory_test(copy: str, active: int) -> str:
    return f"copy streams={copy} images={active}"


def memory(scope: Scope) -> Iterator[Case]:
    """On uneven nodes all images take part, and the bandwidth is that of the whole job."""
    node = scope.nodes[0] if scope.is_even else scope.images
    counts = sorted({node, *(1 << k for k in range(node.bit_length() if scope.is_even else 0))})
    for (copy, (streams, pattern)), active in itertools.product(COPIES.items(), counts):
        # Three lines more than whole pages, or the streams would compete for a few cache sets.
        length = scope.cold_bytes // (WORD * streams * active) // 512 * 512 + 24
        spec = Spec("memory", "-", pattern, length=length, buffers=streams, node=node)
        array = WORD * length
        traffic = 3 * streams * active * array
        yield Case(memory_test(copy, active), replace(spec, active=active), array, traffic)


def ring_test(operation: str, link: str) -> str:
    return f"ring {operation} link={link}"


def ring(scope: Scope) -> Iterator[Case]:
    for (name, link, node), operation in itertools.product(scope.links(), ("push", "pull")):
        for length in scope.lengths(0, 20, 2 if operation == "push" else 5):
            size = WORD * length
            slots = min(max(scope.cold_bytes // (2 * node * size), 1), 1 << 14)
            spec = Spec("ring", operation, "transfer", link, length=length, slots=slots, node=node)
            yield Case(ring_test(operation, name), spec, size, traffic=2 * node * size)


def overlap(scope: Scope) -> Iterator[Case]:
    length = scope.lengths(0, 19, 19)[-1]
    for (name, link, node), operation in itertools.product(scope.links(), ("push", "pull")):
        for part in ("neither", "transfer", "compute", "both"):
            spec = Spec("ring", operation, part, link, length=length, node=node)
            yield Case(f"{operation} link={name} {part}", spec, WORD * length)


def producer(scope: Scope) -> Iterator[Case]:
    for cache, pacing, buffers in itertools.product(("warm", "cold"), ("events", "notify"), (1, 2)):
        for length in scope.lengths(6, 14, 4):
            size = WORD * length
            slots = max(scope.cold_bytes // (2 * size) if cache == "cold" else 0, buffers)
            spec = Spec("producer", sync=pacing, length=length, buffers=buffers, slots=slots)
            yield Case(f"{pacing} buffers={buffers} cache={cache}", spec, size, size)


def operations(scope: Scope) -> Iterator[Case]:
    for name in ("co_sum", "co_max", "co_min", "co_reduce", "co_broadcast"):
        for length in scope.lengths(0, 18, 3 if name == "co_sum" else 9):
            yield Case(name, Spec("collective", name, length=length), WORD * length, WORD * length)
    for name in ("atomic_add", "atomic_fetch_add", "atomic_cas", "lock", "event_pingpong"):
        yield Case(name, Spec("operation", name))
    spec = Spec("operation", "atomic_fetch_add", pairs="all")
    yield Case("atomic_fetch_add by all", spec, operations=scope.images)
    for length in scope.lengths(10, 20, 10):
        yield Case("allocate", Spec("operation", "allocate", length=length), WORD * length)


GROUPS: dict[str, Callable[[Scope], Iterator[Case]]] = {
    group.__name__: group
    for group in (transfer, sync, halo, memory, ring, elements, overlap, producer, operations)
}
