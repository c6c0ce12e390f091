"""One seed's program: a subroutine, perhaps with a module of its own."""

import random
import re

from generator.entities import random_types
from generator.memory import Image
from generator.procedures import indented, procedures_for, show_calls
from generator.references import paths_from
from generator.statements import random_statement
from generator.variables import pass_as_argument, random_variable

STATEMENTS = 6
HEADER = ["use support", "implicit none"]


class Program:
    def __init__(self, seed, statements=STATEMENTS):
        rng = random.Random(seed)
        self.seed = seed
        self.draw(rng, statements)
        while not all(self.statements):
            self.draw(rng, statements)
        self.drop_unused()

    def draw(self, rng, statements):
        intrinsic, self.types = random_types(rng)
        elements = [(self.types or intrinsic)[-1], rng.choice(intrinsic + self.types)]
        self.variables = [random_variable(rng, i, e, True) for i, e in enumerate(elements, 1)]
        third = rng.choice(intrinsic + self.types)
        self.variables.append(random_variable(rng, 3, third, rng.random() < 0.3))
        for number, variable in enumerate(self.variables, 1):
            if variable.entity.cobounds and rng.random() < 0.25:
                pass_as_argument(rng, variable, f"d{number}")
        paths = [path for variable in self.variables for path in paths_from(variable.seen)]
        self.has_module = rng.random() < 0.02 * statements
        self.statements = [random_statement(rng, paths, i) for i in range(1, statements + 1)]

    def drop_unused(self):
        text = " ".join(statement.lines[0] for statement in self.statements)
        self.variables = [v for v in self.variables if re.search(rf"\b{v.seen.name}\b", text)]
        used = {path[-1].type for v in self.variables for path in paths_from(v.entity, True)}
        self.types = [derived for derived in self.types if derived in used]

    def model(self, count):
        """What each of that many images shows: a list of labels with their integers."""
        images = []
        images += [Image(me, images) for me in range(1, count + 1)]
        for variable in self.variables:
            for image in images:
                variable.create(image)
        for statement in self.statements:
            for image in images:
                statement.execute(image)
        for image in images:
            for entity in (variable.entity for variable in self.variables):
                image.show(entity.name, entity, image.variables[entity.name])
        return [image.output for image in images]

    def lines(self):
        shared = [line for derived in self.types for line in derived.definition()]
        shared += [line for variable in self.variables for line in variable.declarations]
        procedures = [line for derived in self.types for line in procedures_for(derived)]
        declarations = [line for variable in self.variables for line in variable.locals]
        steps = [line for s in self.statements for line in (*s.lines, "sync all")]
        results = [line for statement in self.statements for line in statement.declarations]
        if passed := [variable for variable in self.variables if variable.dummy]:
            dummies = [variable.dummy_declaration for variable in passed]
            names = ", ".join(variable.dummy.name for variable in passed)
            procedures += scope(f"subroutine steps({names})", dummies + results + steps)
            steps = [f"call steps({', '.join(variable.actual_argument for variable in passed)})"]
        else:
            declarations += results
        body = [
            *declarations,
            *(line for variable in self.variables for line in variable.set_up),
            "sync all",
            *steps,
            *(line for v in self.variables for line in show_calls(v.entity.name, v.entity)),
            f"call report({self.seed})",
        ]
        heading = f"subroutine seed{self.seed}"
        if not self.has_module:
            return scope(heading, shared + body, procedures)
        module = scope(f"module data{self.seed}", HEADER + shared, procedures)
        return module + scope(heading, [f"use data{self.seed}", "implicit none", *body])


def scope(heading, body, procedures=()):
    contained = ["contains", *indented(procedures)] if procedures else []
    return [heading, *indented(body), *contained, f"end {heading.split()[0]}"]


def source_of(programs):
    """One file, whose main program runs them all, or the seed that its argument names."""
    calls = [f"if (is_wanted({program.seed})) call seed{program.seed}" for program in programs]
    # The others share a module, because reading the support module costs as much as a statement.
    lines = [line for program in programs if program.has_module for line in program.lines()]
    others = [line for program in programs if not program.has_module for line in program.lines()]
    lines += scope("module seeds", HEADER, others)
    lines += scope("program generated", ["use seeds", "call start", *calls])
    return "".join(f"{part}\n" for line in lines for part in continued(line))


def continued(line):
    while len(line) > 100:
        cut = line.rindex(" ", 0, 98)
        yield f"{line[:cut]} &"
        line = f"     {line[cut:]}"
    yield line
