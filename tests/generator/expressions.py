"""Random expressions with gets. Numbers stay within -50 to 50, so they fit every kind."""

import operator
from collections.abc import Callable
from dataclasses import dataclass

from generator.entities import NUMBERS, Derived, Intrinsic
from generator.references import LOOP, WHOLE, along, random_reference, random_selector

INTEGER = Intrinsic("integer", 4)
LOGICAL = Intrinsic("logical", 4)


@dataclass
class Expression:
    text: str
    type: Intrinsic | Derived
    is_scalar: bool
    references: list
    values: Callable  # of the executing image, in array element order

    def spread(self, image, count):
        return self.values(image) * (count if self.is_scalar else 1)


def elemental(template, result, function, *operands):
    arrays = [operand for operand in operands if not operand.is_scalar]

    def values(image):
        count = len(arrays[0].values(image)) if arrays else 1
        return list(map(function, *(operand.spread(image, count) for operand in operands)))

    references = [reference for operand in operands for reference in operand.references]
    text = template.format(*(operand.text for operand in operands))
    return Expression(text, result, not arrays, references, values)


def scalar(text, result, reference, value):
    return Expression(text, result, True, [reference], lambda image: [value(image)])


def of_family(paths, family):
    return [path for path in paths if path[-1].type.family == family]


def random_operand(rng, paths, family, shape, local_share=0.2):
    """A variable of that shape if there is one, else a scalar."""
    selector = None if rng.random() < local_share else random_selector(rng)
    for wanted, image in ((shape, selector), (shape, None), ((), selector), ((), None)):
        if reference := random_reference(rng, of_family(paths, family), wanted, image):
            return Expression(
                reference.text, reference.type, not wanted, [reference], reference.read
            )
    return None


def half_difference(a, b):
    if isinstance(a, int) and isinstance(b, int):
        return int((a - b) / 2)
    return (a - b) / 2


def combined(rng, a, b):
    if a.type.family == "number":
        result = max(a.type, b.type, key=lambda t: (NUMBERS.index(t.category), t.kind))
        if result.category != "integer":  # the kind of the other operand may be the larger
            kinds = [t.kind for t in (a.type, b.type) if t.category != "integer"]
            result = Intrinsic(result.category, max(kinds))
        return elemental("({} - {})/2", result, half_difference, a, b)
    if a.type.family == "logical":
        name, function = rng.choice((("neqv", operator.ne), ("and", operator.and_)))
        return elemental(f"({{}} .{name}. {{}})", LOGICAL, function, a, b)
    if a.type.family == "character" and a.type.kind == b.type.kind:
        return elemental("{} // {}", a.type, operator.add, a, b)
    return a  # in parentheses, gfortran would copy a structure shallowly


def through_function(rng, paths, family, shape):
    """A coindexed actual argument, of an elemental function or as an assumed-shape array."""
    if rng.random() < 0.5:
        a = random_operand(rng, paths, family, shape, 0)
        return elemental(f"same_{a.type.name}({{}})", a.type, lambda value: value, a)
    a = random_operand(rng, paths, family, (rng.randint(1, 3),), 0)
    if a.is_scalar:
        return a
    return scalar(f"last_{a.type.name}({a.text})", a.type, *a.references, lambda i: a.values(i)[-1])


def largest(rng, paths):
    """The largest element of an array, or of a value from each image."""
    ordered = [path for path in paths if path[-1].type.category in ("integer", "real")]
    if rng.random() < 0.5:
        arrays = [path for path in ordered if path[-1].bounds]
        a = random_reference(rng, arrays, WHOLE, random_selector(rng))
        return a and scalar(f"maxval({a.text})", a.type, a, lambda image: max(a.read(image)))
    a = random_reference(rng, ordered, rng.choice(((), (), (2,))), LOOP)

    def over_images(image):
        values = []
        for other in image.images:
            image.loop_index = other.me
            values += a.read(image)
        return max(values)

    return a and scalar(f"maxval([({a.text}, j = 1, n)])", a.type, a, over_images)


def inquiry(rng, paths, family):
    def suits(entity):
        if family == "logical":
            return entity.attribute == "allocatable"
        return entity.is_deferred and not entity.is_sparse and (entity.bounds or entity.is_ragged)

    fitting = [path for path in paths if path[0].cobounds and path[1:] and suits(path[-1])]
    if not fitting:
        return None
    a = along(rng, rng.choice(fitting), WHOLE, random_selector(rng), "none")
    if family == "logical":
        return scalar(f"allocated({a.text})", LOGICAL, a, lambda i: a.arrays(i)[0] is not None)
    if a.last.has_deferred_length:
        return scalar(f"len({a.text})", INTEGER, a, lambda image: len(a.read(image)[0]))
    end, dim = rng.randrange(2), rng.randrange(len(a.last.bounds))
    text = f"{'lu'[end]}bound({a.text}, {dim + 1})"
    return scalar(text, INTEGER, a, lambda image: a.arrays(image)[0].bounds[dim][end])


def random_mask(rng, paths, shape):
    """A logical expression, or None."""
    if a := random_operand(rng, paths, "logical", shape):
        return a
    if a := random_operand(rng, paths, "number", shape):
        return elemental("real({}) > 0", LOGICAL, lambda value: value.real > 0, a)
    return None


def random_expression(rng, paths, family, shape):
    """Of that shape or a scalar. Some path must end in a type of the family."""

    def term():
        choice, special = rng.random(), None
        if choice < 0.15 and family in ("number", "logical"):
            special = through_function(rng, paths, family, shape)
        elif choice < 0.25 and family == "number":
            special = largest(rng, paths)
        elif choice < 0.4 and family in ("number", "logical"):
            special = inquiry(rng, paths, family)
        return special or random_operand(rng, paths, family, shape)

    if rng.random() < 0.6:
        return random_operand(rng, paths, family, shape)
    return combined(rng, term(), term()) if rng.random() < 0.7 else term()
