"""Random designators of a given shape, local or coindexed."""

from collections.abc import Callable
from dataclasses import dataclass

from generator.entities import Entity, Intrinsic, listed, plus
from generator.memory import converted, copied

WHOLE = None  # for a shape: all of an array, however large it is on that image


@dataclass(frozen=True)
class Selector:
    """An expression for an image."""

    text: str
    index: Callable  # of the executing image
    is_one_to_one: bool = True


def shifted(steps):
    return lambda image: (image.me - 1 + steps) % len(image.images) + 1


ME = Selector("me", shifted(0))
SHIFTS = [Selector(f"k{steps}", shifted(steps)) for steps in (1, 2, 3)]
NESTED = [Selector("next[k1]", shifted(2)), Selector("next[next[me]]", shifted(2))]
FIXED = [Selector("1", lambda _: 1, False), Selector("n", lambda image: len(image.images), False)]
LOOP = Selector("j", lambda image: image.loop_index, False)


def random_selector(rng):
    return rng.choice([ME, ME, *SHIFTS * 3, *NESTED, *FIXED])


def cosubscripts(cobounds, image):
    texts, stride = [], 1
    for lower, upper in cobounds:
        position = f"({image} - 1)" + (f"/{stride}" if stride > 1 else "")
        if upper is not None:
            position = f"mod({position}, {upper - lower + 1})"
            stride *= upper - lower + 1
        texts.append(plus(position, lower))
    return f"[{image}]" if cobounds == ((1, None),) else listed("[]", texts)


def integer_text(rng, value):
    """A literal, an expression that the compiler cannot fold, or one with a get."""
    image = rng.choice(SHIFTS).text
    gotten = plus(f"table(2)[{image}] - 100*{image}", value - 2)
    return rng.choices((str(value), f"{value}_int8", plus("zero", value), gotten), (12, 1, 4, 1))[0]


def vector_text(rng, values, lower):
    if values and rng.random() < 0.25:
        image = rng.choice(SHIFTS).text
        positions = listed("[]", (value - lower + 1 for value in values))
        return plus(f"table({positions})[{image}] - 100*{image}", lower - 1)
    return f"[integer(int{rng.choice((1, 2, 4, 8))}) :: {', '.join(map(str, values))}]"


def random_range(rng, bounds, extent, may_be_open):
    """The text and the values of a triplet."""
    lower, upper = bounds
    if may_be_open and extent == upper - lower + 1 and rng.random() < 0.7:
        return ":", range(lower, upper + 1)
    longest = (upper - lower) // (extent - 1) if extent > 1 else 3
    step = rng.choice((1, rng.randint(1, longest))) * rng.choice((1, 1, -1))
    reach = max(extent - 1, 0) * abs(step)
    first = rng.randint(lower, upper - reach) + (reach if step < 0 else 0)
    last = first + (extent - 1) * step + rng.randrange(abs(step)) * (1 if step > 0 else -1)
    ends = [
        "" if may_be_open and end == bound and rng.random() < 0.5 else integer_text(rng, end)
        for end, bound in ((first, lower), (last, upper))
    ]
    text = ":".join(ends + ([integer_text(rng, step)] if step != 1 else []))
    return text, range(first, first + extent * step, step)


def random_subscripts(rng, entity, shape, vectors):
    """A text and values for each dimension, or None if the shape does not fit. `vectors` is
    "none", "distinct" or "any"."""
    ranked = sorted(rng.sample(range(len(entity.bounds)), len(shape)))
    extents = dict(zip(ranked, shape, strict=True))
    subscripts = []
    for dim, (lower, upper) in enumerate(entity.bounds):
        valid, extent = range(lower, upper + 1), extents.get(dim)
        if extent is None:
            value = rng.choice(valid)
            subscripts.append((integer_text(rng, value), [value]))
        elif extent > len(valid) and vectors != "any":
            return None
        elif extent > len(valid) or (vectors != "none" and rng.random() < 0.2):
            values = rng.choices(valid, k=extent) if vectors == "any" else rng.sample(valid, extent)
            subscripts.append((vector_text(rng, values, lower), values))
        else:
            may_be_open = not (entity.is_ragged and dim == 0)
            subscripts.append(random_range(rng, (lower, upper), extent, may_be_open))
    return subscripts


@dataclass
class Reference:
    parts: list  # of (entity, subscripts); no subscripts stand for all of it
    selector: Selector | None
    substring: slice | None = None
    complex_part: str = ""

    @property
    def variable(self) -> Entity:
        return self.parts[0][0]

    @property
    def last(self) -> Entity:
        return self.parts[-1][0]

    @property
    def type(self):
        return Intrinsic("real", self.last.type.kind) if self.complex_part else self.last.type

    @property
    def text(self):
        texts = [part.name + listed("()", (text for text, _ in subs)) for part, subs in self.parts]
        if self.selector:
            texts[0] += cosubscripts(self.variable.cobounds, self.selector.text)
        if self.substring:
            texts[-1] += f"({self.substring.start + 1}:{self.substring.stop})"
        return "%".join(texts + ([self.complex_part] if self.complex_part else []))

    def arrays(self, image):
        """Those that the last part selects from."""
        owner = image.images[self.selector.index(image) - 1] if self.selector else image
        structures = [owner.variables]
        for entity, subscripts in self.parts[:-1]:
            cells = selected([structure[entity.name] for structure in structures], subscripts)
            structures = [cell[0] for cell in cells]
        return [structure[self.last.name] for structure in structures]

    def cells(self, image):
        return selected(self.arrays(image), self.parts[-1][1])

    def read(self, image):
        values = [cell[0] for cell in self.cells(image)]
        if self.complex_part:
            return [value.real if self.complex_part == "re" else value.imag for value in values]
        return [value[self.substring] if self.substring else copied(value) for value in values]

    def write(self, cell, value):
        old = cell[0]
        if part := self.substring:
            value = old[: part.start] + converted(value, old[part]) + old[part.stop :]
        elif self.complex_part == "re":
            value = complex(value.real, old.imag)
        elif self.complex_part == "im":
            value = complex(old.real, value.real)
        cell[0] = converted(copied(value), old)


def selected(arrays, subscripts):
    values = [values for _, values in subscripts]
    return [cell for array in arrays for cell in (array.select(values) if values else array.cells)]


def paths_from(entity, enters_sparse=False):
    yield (entity,)
    if entity.type.category == "derived" and (enters_sparse or not entity.is_sparse):
        for component in entity.type.components:
            yield from ((entity, *path) for path in paths_from(component, enters_sparse))


def along(rng, path, shape, selector, vectors):
    """A reference of that shape to the end of the path, or None if it does not fit."""
    if shape is WHOLE:
        ranked = len(path) - 1
    else:
        # No allocatable or pointer component may follow the part that has the rank.
        places = [
            at
            for at, entity in enumerate(path)
            if len(entity.bounds) >= len(shape) and not any(e.is_deferred for e in path[at + 1 :])
        ]
        if not places:
            return None
        ranked = rng.choice(places)
    parts = []
    for at, entity in enumerate(path):
        if at == ranked and shape is WHOLE:
            subscripts = [(":", None)] * len(entity.bounds) if at == 0 else []
        else:
            subscripts = random_subscripts(rng, entity, shape if at == ranked else (), vectors)
        if subscripts is None:
            return None
        parts.append((entity, subscripts))
    return Reference(parts, selector)


def random_reference(rng, paths, shape, selector, vectors="any"):
    """None if there is no such reference. It may be a substring or a complex part."""
    paths = [
        path for path in paths if not path[-1].is_sparse and (path[0].cobounds or not selector)
    ]
    for path in rng.sample(paths, len(paths)):
        if reference := along(rng, path, shape, selector, vectors):
            break
    else:
        return None
    element = reference.last.type
    if shape is WHOLE:
        return reference
    must_keep_length = reference.last.has_deferred_length and vectors != "any"
    if element.category == "character" and (must_keep_length or rng.random() < 0.35):
        start = rng.randrange(element.length)
        reference.substring = slice(start, rng.randint(start, element.length))
    elif element.category == "complex" and rng.random() < 0.25:
        reference.complex_part = rng.choice(("re", "im"))
    return reference
