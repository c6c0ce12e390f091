"""Random statements. All images execute one between two SYNC ALL statements, without a race."""

from collections.abc import Callable
from dataclasses import dataclass, field

from generator.entities import Entity
from generator.expressions import random_expression, random_mask
from generator.memory import Array
from generator.procedures import show_calls
from generator.references import ME, WHOLE, random_reference, random_selector, shifted


@dataclass
class Statement:
    lines: list
    execute: Callable  # on one image of the model
    declarations: list = field(default_factory=list)


def random_shape(rng):
    rank = rng.choice((0, 0, 1, 1, 1, 1, 2, 2, 2, 3, 4))
    return tuple(rng.choices((0, 1, 2, 3, 4, 5), (1, 3, 12, 8, 3, 2), k=rank))


def without_race(rng, line, execute, target, sources):
    """Leaves the statement to one image, unless all of them use different images' variables."""
    selectors = {r.selector or ME for r in (target, *sources) if r.variable is target.variable}
    if len(selectors) == 1 and selectors.pop().is_one_to_one:
        return Statement([line], execute)
    steps = rng.randrange(4)

    def execute_alone(image):
        if shifted(steps)(image) == 1:
            execute(image)

    return Statement([f"if ({f'k{steps}' if steps else 'me'} == 1) {line}"], execute_alone)


def copyable(paths):
    """A pointer component of a coindexed structure would be undefined in the copy."""
    return [path for path in paths if not path[-1].type.has_pointers]


def assignment(rng, paths):
    shape = random_shape(rng)
    selector = random_selector(rng) if rng.random() < 0.6 else None
    allowed = [p for p in copyable(paths) if not (selector and p[-1].type.has_allocatables)]
    target = random_reference(rng, allowed, shape, selector, "distinct")
    if not target:
        return None
    overlapping = [path for path in paths if path[0] is target.variable]
    sources = overlapping if rng.random() < 0.2 else paths
    source = random_expression(rng, sources, target.type.family, shape)
    line, references = f"{target.text} = {source.text}", source.references
    may_mask = shape and not target.type.has_allocatables  # gfortran's WHERE copies shallowly
    mask = random_mask(rng, paths, shape) if may_mask and rng.random() < 0.12 else None
    if mask and not mask.is_scalar:
        line, references = f"where ({mask.text}) {line}", references + mask.references
    else:
        mask = None

    # Leave out what would test only the compiler, which has faults of its own with local overlap.
    local_variables = [r.variable for r in references if not r.selector]
    if not selector and (
        len(local_variables) == len(references) or target.variable in local_variables
    ):
        return None

    def execute(image):
        cells = target.cells(image)
        chosen = mask.values(image) if mask else [True] * len(cells)
        for cell, value, is_chosen in zip(
            cells, source.spread(image, len(cells)), chosen, strict=True
        ):
            if is_chosen:
                target.write(cell, value)

    return without_race(rng, line, execute, target, references)


def call(rng, paths):
    """A subroutine changes a coindexed argument."""
    intrinsic = [path for path in paths if path[-1].type.category != "derived"]
    is_elemental = rng.random() < 0.5
    shape = random_shape(rng) if is_elemental else (rng.randint(0, 4),)
    target = random_reference(rng, intrinsic, shape, random_selector(rng), "none")
    if not target:
        return None

    def execute(image):
        old = target.read(image)
        new = map(flipped, old) if is_elemental else reversed(old)
        for cell, value in zip(target.cells(image), new, strict=True):
            target.write(cell, value)

    line = f"call {'flip' if is_elemental else 'reverse'}_{target.type.name}({target.text})"
    return without_race(rng, line, execute, target, [])


def flipped(value):
    if isinstance(value, str):
        return value[1:] + value[:1]
    return not value if isinstance(value, bool) else -value


def fetch(rng, paths, name):
    """A get of a whole object, which gives an allocatable variable its bounds or its length."""
    source = random_reference(rng, copyable(paths), WHOLE, random_selector(rng))
    if not source:
        return None
    whole = source.last
    result = Entity(name, whole.type, whole.bounds, "allocatable", (), whole.has_deferred_length)

    def execute(image):
        bounds = source.arrays(image)[0].bounds
        if len(source.parts) == 1:  # a section
            bounds = tuple((1, upper - lower + 1) for lower, upper in bounds)
        image.show(name, result, Array(bounds, [[value] for value in source.read(image)]))

    lines = [f"{name} = {source.text}", *show_calls(name, result)]
    return Statement(lines, execute, [result.declaration()])


def random_statement(rng, paths, number):
    """None if these variables seem to allow none."""
    for _ in range(200):
        choice = rng.random()
        if choice < 0.1:
            statement = fetch(rng, paths, f"r{number}")
        else:
            statement = call(rng, paths) if choice < 0.22 else assignment(rng, paths)
        if statement:
            return statement
    return None
