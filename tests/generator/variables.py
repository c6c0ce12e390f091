"""A program's variables: how each is declared, set up, and seen by the statements."""

import math
from dataclasses import dataclass, field, replace

from generator.entities import (
    Entity,
    bounds_for,
    bounds_text,
    cobounds_text,
    listed,
    random_bounds,
    random_cobounds,
)
from generator.memory import Array
from generator.references import random_range


@dataclass
class Variable:
    entity: Entity
    declarations: list
    set_up: list
    pointers: list = field(default_factory=list)  # components aimed at a variable after the fill
    locals: list = field(default_factory=list)  # declarations of those variables
    dummy: Entity | None = None
    dummy_declaration: str = ""
    section: list = field(default_factory=list)  # the actual argument's subscripts

    @property
    def seen(self):
        return self.dummy or self.entity

    @property
    def actual_argument(self):
        return self.entity.name + listed("()", (text for text, _ in self.section))

    def create(self, image):
        """In the model."""
        array = image.variables[self.entity.name] = image.fill(self.entity)
        for component in self.pointers:
            array.cells[0][0][component.name] = image.fill(component)
        if self.dummy:
            values = [values for _, values in self.section]
            cells = array.select(values) if values else array.cells
            image.variables[self.dummy.name] = Array(self.dummy.bounds, cells)


def random_variable(rng, number, element, is_coarray):
    cobounds = random_cobounds(rng) if is_coarray else ()
    form = rng.choice(("save", "save", "allocatable", "component")) if is_coarray else ""
    attribute = "allocatable" if form == "component" else form
    entity = Entity(f"v{number}", element, random_bounds(rng, element), attribute, cobounds)
    declarations = [entity.declaration()]
    if form == "component":
        holder = f"h{number}"
        declarations = [f"type :: {holder}_t", f"  {declarations[0]}", "end type"]
        declarations.append(f"type({holder}_t), save :: {holder}")
        entity = replace(entity, name=f"{holder}%{entity.name}")
    set_up = [f"call fill_{element.name}({entity.name})"]
    if entity.is_deferred:
        shape = bounds_text(entity.bounds) + cobounds_text(cobounds)
        set_up.insert(0, f"allocate ({entity.name}{shape})")
    variable = Variable(entity, declarations, set_up)
    if element.category == "derived" and not entity.bounds:
        aim_pointers(rng, variable, f"aim{number}")
    return variable


def aim_pointers(rng, variable, prefix):
    """At static variables and at those on the stack. The others point to allocated memory."""
    for part in variable.entity.type.components:
        if part.attribute == "pointer" and not part.is_ragged and rng.random() < 0.7:
            attribute = rng.choice(("target", "target, save"))
            aim = replace(part, name=prefix + part.name, attribute=attribute)
            variable.locals.append(aim.declaration())
            variable.set_up.append(f"{variable.entity.name}%{part.name} => {aim.name}")
            variable.set_up.append(f"call fill_{part.type.name}({aim.name})")
            variable.pointers.append(part)


def pass_as_argument(rng, variable, name):
    """Gives the coarray a dummy argument of a random kind, with other bounds and cobounds."""
    entity = variable.entity
    forms = [
        "explicit",
        *["assumed"] * (2 if entity.bounds else 0),
        *["allocatable"] * entity.is_deferred,
    ]
    form = rng.choice(forms)
    if form == "allocatable":
        variable.dummy = replace(entity, name=name)
        variable.dummy_declaration = variable.dummy.declaration()
        return
    shape = entity.shape
    if form == "assumed":
        shape = [rng.randint(2, extent) for extent in shape]
        variable.section = [
            random_range(rng, bounds, extent, True)
            for bounds, extent in zip(entity.bounds, shape, strict=True)
        ]
    elif shape and math.prod(shape) <= 40 and rng.random() < 0.3:
        shape = [math.prod(shape)]
    dummy = variable.dummy = Entity(
        name, entity.type, bounds_for(rng, shape), "", random_cobounds(rng)
    )
    bounds = tuple((lower, "" if form == "assumed" else upper) for lower, upper in dummy.bounds)
    variable.dummy_declaration = replace(dummy, bounds=bounds).declaration()
