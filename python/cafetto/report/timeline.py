"""Brings the images' time bins, which differ in start and width, onto a common axis."""

import itertools

from cafetto.report.profile import CATEGORIES, Image


def resampled(image: Image, width: float, columns: int) -> dict[str, list[float]]:
    """The share of each column that the image spent running at all, and in each category."""
    edges = [
        min(max(column * width - image.start, 0), image.seconds) for column in range(columns + 1)
    ]
    running = [(end - start) / width for start, end in itertools.pairwise(edges)]
    # The run ends within its last bin, so that one is narrower.
    last, rest = divmod(image.seconds, image.bin_seconds)
    places = []
    for edge in edges:
        index, within = divmod(edge, image.bin_seconds)
        places.append(
            (int(index), within / (rest if index == last and rest else image.bin_seconds))
        )
    shares = {"running": running}
    room = running
    for category in CATEGORIES:
        bins = image.bins[category]
        sums = [0, *itertools.accumulate(bins)]
        so_far = [sums[i] + part * bins[i] if i < len(bins) else sums[-1] for i, part in places]
        spent = ((end - start) / width for start, end in itertools.pairwise(so_far))
        # Sampled times can exceed a bin.
        shares[category] = [max(min(pair), 0) for pair in zip(spent, room, strict=True)]
        room = [left - used for left, used in zip(room, shares[category], strict=True)]
    return shares
