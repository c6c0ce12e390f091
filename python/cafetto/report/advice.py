"""The advice of the coarray papers, for lines that show the pattern and also cost time."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from cafetto import text
from cafetto.report.profile import Line, Profile

_TRANSFERS = {"get": "gets", "put": "puts", "copy": "copies"}
_NOTICEABLE_SHARE = 0.03
_OFTEN = 50  # for one image
_ELEMENT_BYTES = 16
_ELEMENTS_WORTH_A_SECTION = 8
_MOST_NEIGHBOURS = 26


@dataclass(frozen=True)
class Advice:
    title: str
    line: Line
    share: float
    evidence: str
    remedy: str


def _element_wise(profile: Profile) -> Iterator[Advice]:
    meetings: Counter[int] = Counter()
    for line in profile.lines:
        if line.category == "waiting":
            meetings.update({image: use.count for image, use in line.uses.items()})
    seconds = {image.number: image.seconds for image in profile.images if image.seconds}
    for line in profile.lines:
        small = sum(count for size, count in line.sizes.items() if size <= _ELEMENT_BYTES)
        if line.operation not in _TRANSFERS or small < 0.9 * line.count:
            continue
        # One number for each partner between synchronizations is a small halo, not a loop.
        shares = [
            min(use.seconds / seconds[image], 1)
            for image, use in line.uses.items()
            if image in seconds
            and use.remote_count / max(len(set(use.first_targets)), 1)
            >= max(_OFTEN, _ELEMENTS_WORTH_A_SECTION * meetings[image])
        ]
        if shares:
            verb = "Fetch" if line.operation == "get" else "Send"
            yield Advice(
                f"Element-wise {_TRANSFERS[line.operation]} in a loop",
                line,
                max(shares),
                f"{line.count:,} transfers of {text.size(line.bytes / line.count)} each take up to "
                f"{text.percent(max(shares))} of an image's time.",
                f"{verb} the elements as one array section, outside the loop. Each transfer pays "
                "the latency, and between machines that is thousands of times an element's cost. "
                "Without --profile, many loops get that from caf: -fopt-info-coarray says which.",
            )


def _most_neighbours(profile: Profile, barriers: float) -> int | None:
    """The most partners that any image has in most steps; None if it is not a pattern of few."""
    neighbours = defaultdict(set)
    for image in profile.images:
        for partner, operations in image.partners.items():
            # Input and output at the ends of a run make no neighbours.
            if operations >= barriers / 10:
                neighbours[image.number].add(partner)
                neighbours[partner].add(image.number)
    most = max(map(len, neighbours.values()), default=0)
    is_few = 0 < most <= min(_MOST_NEIGHBOURS, (profile.image_count - 1) * 2 / 3)
    return most if is_few and 0 not in neighbours else None


def _global_synchronization(profile: Profile) -> Iterator[Advice]:
    # Within a team, SYNC ALL may already be among neighbours.
    if any(line.operation == "change team" for line in profile.lines):
        return
    for line in profile.lines:
        share, barriers = profile.share(line.seconds), line.count / len(line.uses)
        if line.operation != "sync all" or barriers < _OFTEN or share < _NOTICEABLE_SHARE:
            continue
        if most := _most_neighbours(profile, barriers):
            yield Advice(
                "SYNC ALL where only neighbours talk",
                line,
                share,
                f"Each image waits here {barriers:,.0f} times for all {profile.image_count - 1:,} "
                f"others, which takes {text.percent(share)} of the time, but exchanges data "
                f"regularly with at most {most}.",
                "If this only guards those exchanges, use SYNC IMAGES with the neighbours, or "
                "events. A late image then holds up only its neighbours.",
            )


def _same_target(profile: Profile) -> Iterator[Advice]:
    for line in profile.lines:
        orders = {image: use.first_targets for image, use in line.uses.items() if use.first_targets}
        if line.operation not in _TRANSFERS or not orders:
            continue
        [(target, callers)] = Counter(order[0] for order in orders.values()).most_common(1)
        if callers < max(3, 0.75 * (len(profile.images) - 1)):
            continue
        share = profile.share(line.seconds)
        if all(set(order) == {target} for order in orders.values()):
            pattern = f"all address image {target} alone"
            remedy = (
                "Use CO_BROADCAST"
                if line.operation == "get"
                else "Use a reduction such as CO_SUM, if it fits"
            )
            remedy += ". A collective spreads the load over a tree, so no image serves all others."
        else:
            pattern = f"all begin with image {target}"
            remedy = (
                "Let each image begin with the one after itself and go round the ring, as in "
                "p = 1 + mod(this_image() + i - 1, num_images()). Each then serves one at a time."
            )
        evidence = (
            f"{callers:,} images {pattern}, and the line takes {text.percent(share)} of the time."
        )
        yield Advice("Every image addresses the same one at once", line, share, evidence, remedy)


def _hot_allocation(profile: Profile) -> Iterator[Advice]:
    def own_cost(line: Line) -> float:
        """Without the waits for a late image, which the next synchronization would have instead."""
        return line.count * line.least_seconds

    def cost(statement: Line) -> float:
        # gfortran ends an ALLOCATE with a barrier. Without -g, only its count tells whose it is.
        barriers = (
            own_cost(line)
            for line in endings
            if (line.file, line.number) == (statement.file, statement.number)
            and (line.number or line.count == statement.count)
        )
        return own_cost(statement) + sum(barriers)

    endings = [line for line in profile.lines if line.operation == "end of allocate"]
    frees = [line for line in profile.lines if line.operation == "deallocate"]
    freed, freeing = sum(line.count for line in frees), sum(map(own_cost, frees))
    for line in profile.lines:
        times = line.count / len(line.uses)
        # What is not freed again was built up, and is not a temporary.
        if line.operation != "allocate" or times < _OFTEN or freed < line.count / 2:
            continue
        share = profile.share(cost(line) + freeing * min(line.count / freed, 1))
        yield Advice(
            "Allocation in a hot loop",
            line,
            share,
            f"Each image allocates here {times:,.0f} times. With the deallocations, that takes "
            f"{text.percent(share)} of the time, apart from waiting for late images.",
            "Allocate once, before the loop, or give a local coarray the SAVE attribute. "
            "Allocating or freeing a coarray synchronizes all images.",
        )


def advise(profile: Profile) -> list[Advice]:
    """The costliest first."""
    rules = (_element_wise, _global_synchronization, _same_target, _hot_allocation)
    found = (advice for rule in rules for advice in rule(profile))
    return sorted((a for a in found if a.share >= _NOTICEABLE_SHARE), key=lambda a: -a.share)
