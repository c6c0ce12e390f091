"""The model's images and their variables.

A scalar is an array of rank 0. Each element is a cell, a list of one value, so that a dummy
argument can share its actual argument's elements. A structure's value maps names to arrays, or to
None for components that are not allocated.
"""

import itertools
import math
from dataclasses import dataclass, field

SCALE = 1 << 16  # numbers are binary fractions that every real kind holds exactly


@dataclass
class Array:
    bounds: tuple
    cells: list

    def select(self, subscripts):
        """The cells for a list of subscripts in each dimension, in array element order."""
        offsets, stride = [0], 1
        for (lower, upper), values in zip(self.bounds, subscripts, strict=True):
            values = range(lower, upper + 1) if values is None else values
            assert all(lower <= value <= upper for value in values)
            offsets = [(value - lower) * stride + at for value in values for at in offsets]
            stride *= upper - lower + 1
        return [self.cells[at] for at in offsets]


@dataclass
class Image:
    """The methods here do what the procedures of the same names do in the program."""

    me: int
    images: list
    variables: dict = field(default_factory=dict)
    output: list = field(default_factory=list)  # of (label, integers)
    counter: itertools.count = field(default_factory=itertools.count)
    loop_index: int = 0

    def draw(self):
        return (37 * next(self.counter) + 11 * self.me) % 101 - 50

    def new_value(self, element, length):
        match element.category:
            case "integer":
                return self.draw()
            case "real":
                return self.draw() / 2
            case "complex":
                return complex(self.draw(), self.draw())
            case "logical":
                return self.draw() % 2 == 0
            case "character":
                return "".join(chr(97 + self.draw() % 26) for _ in range(length))
        return {component.name: self.fill(component) for component in element.components}

    def fill(self, entity):
        if entity.is_sparse and self.me % 2 == 0:
            return None
        bounds, length = entity.bounds, getattr(entity.type, "length", 0)
        if entity.has_deferred_length:
            length += self.me
        elif entity.is_ragged:
            bounds = ((bounds[0][0] - self.me % 3, bounds[0][1] + self.me // 2), *bounds[1:])
        count = math.prod(upper - lower + 1 for lower, upper in bounds)
        return Array(bounds, [[self.new_value(entity.type, length)] for _ in range(count)])

    def show(self, label, entity, array):
        self.output.append((label, list(integers_of(entity, array))))


def integers_of(entity, array):
    if array is None:
        return
    if entity.is_deferred and not entity.cobounds:
        yield from (lower if lower <= upper else 1 for lower, upper in array.bounds)
    for (value,) in array.cells:
        match entity.type.category:
            case "integer" | "logical":
                yield int(value)
            case "real":
                yield int(value * SCALE)
            case "complex":
                yield from (int(value.real * SCALE), int(value.imag * SCALE))
            case "character":
                yield from map(ord, value)
            case _:
                for component in entity.type.components:
                    yield from integers_of(component, value[component.name])


def copied(value):
    if not isinstance(value, dict):
        return value
    return {
        name: array and Array(array.bounds, [[copied(cell[0])] for cell in array.cells])
        for name, array in value.items()
    }


def converted(value, old):
    """What assignment stores in a variable that holds `old`."""
    if isinstance(old, str):
        return value.ljust(len(old))[: len(old)]
    if isinstance(old, complex | dict):
        return type(old)(value)
    return type(old)(value.real)
