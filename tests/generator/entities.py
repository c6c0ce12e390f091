"""Random types, and the components and variables that have them."""

import math
from dataclasses import dataclass, replace

KINDS = {
    "integer": (1, 2, 4, 8, 16),
    "real": (4, 8, 10, 16),
    "complex": (4, 8, 10, 16),
    "logical": (1, 2, 4, 8),
    "character": (1, 4),
}
NUMBERS = ("integer", "real", "complex")  # in the order in which operations promote them
MOST_ELEMENTS = 100  # of intrinsic type in one variable, which keeps the model quick


@dataclass(frozen=True)
class Intrinsic:
    category: str
    kind: int
    length: int = 0

    weight = 1
    has_pointers = has_allocatables = False

    @property
    def name(self):
        """Also the name of the kind's constant in the support module."""
        return f"{self.category[:3]}{self.kind}"

    @property
    def family(self):
        """Assignment converts between the types of a family."""
        return "number" if self.category in NUMBERS else self.category

    def specification(self, length=None):
        if self.category == "character":
            return f"character({length or self.length}, {self.name})"
        return f"{self.category}({self.name})"


@dataclass(frozen=True, eq=False)
class Derived:
    name: str
    components: tuple

    category = "derived"

    @property
    def family(self):
        return self

    @property
    def weight(self):
        return sum(part.type.weight * math.prod(part.shape) for part in self.components)

    @property
    def has_pointers(self):
        return any(c.attribute == "pointer" or c.type.has_pointers for c in self.components)

    @property
    def has_allocatables(self):
        return any(c.attribute == "allocatable" or c.type.has_allocatables for c in self.components)

    def specification(self):
        return f"type({self.name})"

    def definition(self):
        components = [f"  {component.declaration()}" for component in self.components]
        return [f"type :: {self.name}", *components, "end type"]


@dataclass(frozen=True)
class Entity:
    name: str
    type: Intrinsic | Derived
    bounds: tuple = ()  # that hold on every image
    attribute: str = ""
    cobounds: tuple = ()  # the last upper one is None
    is_ragged: bool = False  # its first dimension, or a scalar's length, is larger on some images
    is_sparse: bool = False  # allocated only on odd images

    @property
    def shape(self):
        return tuple(upper - lower + 1 for lower, upper in self.bounds)

    @property
    def is_deferred(self):
        return self.attribute in ("allocatable", "pointer")

    @property
    def has_deferred_length(self):
        return self.is_ragged and not self.bounds

    def declaration(self):
        length = (":",) if self.has_deferred_length else ()
        if self.is_deferred:
            shape = listed("()", ":" * len(self.bounds)) + listed("[]", ":" * len(self.cobounds))
        else:
            shape = bounds_text(self.bounds) + cobounds_text(self.cobounds)
        attribute = f", {self.attribute}" if self.attribute else ""
        return f"{self.type.specification(*length)}{attribute} :: {self.name}{shape}"


def listed(brackets, items):
    text = ", ".join(map(str, items))
    return brackets[0] + text + brackets[1] if text else ""


def plus(text, number):
    return f"{text} {'-' if number < 0 else '+'} {abs(number)}" if number else text


def bounds_text(bounds):
    return listed("()", (f"{lower}:{upper}" for lower, upper in bounds))


def cobounds_text(cobounds):
    return listed("[]", (f"{low}:{'*' if up is None else up}" for low, up in cobounds))


def bounds_for(rng, shape):
    lowers = [rng.choice((1, 1, 0, rng.randint(-9, 9))) for _ in shape]
    return tuple((lower, lower + extent - 1) for lower, extent in zip(lowers, shape, strict=True))


def random_bounds(rng, element, room=MOST_ELEMENTS):
    ranks = (0, 0, 0, 1, 1, 2) if element.category == "derived" else (0, 1, 1, 1, 2, 2, 3, 4, 5)
    shape = [rng.randint(2, 7) for _ in range(rng.choice(ranks))]
    while shape and math.prod(shape) * element.weight > room:
        largest = shape.index(max(shape))
        shape[largest : largest + 1] = [shape[largest] - 1] if shape[largest] > 2 else []
    return bounds_for(rng, shape)


def random_cobounds(rng):
    leading = [rng.randint(1, 3) for _ in range(rng.choice((0, 0, 0, 1, 1, 2)))]
    return (*bounds_for(rng, leading), (rng.choice((1, 1, rng.randint(-9, 9))), None))


def random_intrinsic(rng, category):
    length = rng.choice((1, 2, 3, 5, 8, 37)) if category == "character" else 0
    return Intrinsic(category, rng.choice(KINDS[category]), length)


def random_component(rng, name, element, attributes):
    entity = Entity(name, element, random_bounds(rng, element, 24), rng.choice(attributes))
    is_allocatable = entity.attribute == "allocatable"
    if is_allocatable and element.category == "character" and not entity.bounds:
        # With a fixed length, gfortran 12 may leave the component's status undefined.
        return replace(entity, is_ragged=True)
    if is_allocatable and rng.random() < 0.1:
        return replace(entity, is_sparse=True)
    return replace(
        entity, is_ragged=bool(entity.is_deferred and entity.bounds and rng.random() < 0.5)
    )


def random_types(rng):
    """A few intrinsic types, mostly of one family, and derived types nested in their order."""
    family = rng.choice((NUMBERS, NUMBERS, NUMBERS, ("character",), ("logical",)))
    categories = [rng.choice(family), rng.choice(family), rng.choice((*family, *KINDS))]
    intrinsic = [random_intrinsic(rng, category) for category in categories]
    derived = []
    for number in range(1, 1 + rng.choice((0, 0, 1, 1, 2, 2, 3))):
        attributes = rng.choice(
            (("",), ("", "allocatable"), ("allocatable",), ("", "allocatable", "pointer"))
        )
        elements = [*rng.choices(intrinsic, k=rng.randint(1, 2)), *derived[-1:]]
        rng.shuffle(elements)
        parts = [random_component(rng, f"c{i}", e, attributes) for i, e in enumerate(elements, 1)]
        derived.append(Derived(f"t{number}", tuple(parts)))
    return intrinsic, derived
