"""Random loop nests. One image runs each on the coarrays, and all run it on ordinary copies.

Statements are written once, with <path|image|rest> for a coindexed object and <path> for a local
one. The copy of image k's `path` is w(k)%path.
"""

import random
import re
from dataclasses import dataclass

from generator.program import scope
from generator.statements import Statement

DATA = """\
type cell_t
  integer(1) :: pad
  {type} :: x, v(0:5)
end type
type box_t
  {type}, allocatable :: values(:), missing(:), grid(:, :)
  {type}, pointer :: aim(:) => null()
end type
type world_t
  {type} :: a(-2:37), b(0:11, -1:10), s, x(40), t
  type(cell_t) :: c(20)
  type(box_t) :: box
end type
{type}, save :: a(-2:37)[*], s[2, 0:*]
{type}, allocatable :: {b}(:, :)[:]
type(cell_t), save :: c(20)[*]
type(box_t), allocatable :: box[:]
type(world_t), allocatable :: w(:)
{type}, target{save} :: aimed(80)
{type} :: x(40), t
integer :: i1, i2, i3, m, p0, p1, p2, k, owner(0:63), places(2, 0:899), rows(0:300)
integer(2) :: homes(0:899)
allocate ({b}({b_bounds})[*], box[*], w(n))
do k = 1, n
  allocate (w(k)%box%values(-k:30 + k), w(k)%box%grid(7 + k, 0:8), w(k)%box%aim(40))
  w(k)%a = [(k + 3*m, m = 1, 40)]
  w(k)%b = reshape([(5*k + m, m = 1, 144)], [12, 12])
  w(k)%c = [(cell_t(0, k + m, 7*m + k*[1, 2, 3, 4, 5, 6]), m = 1, 20)]
  w(k)%box%values(:) = [(11*k + m, m = -k, 30 + k)]
  w(k)%box%grid(:, :) = reshape([(13*k + m, m = 1, 9*(7 + k))], [7 + k, 9])
  w(k)%box%aim = [(17*k + m, m = 1, 40)]
  w(k)%x = w(k)%a + 1
  w(k)%s = k
  w(k)%t = -k
end do
owner = [(modulo(k*k + k/3, n) + 1, k = 0, 63)]
homes = [(int(modulo(k/400 + merge(1, 0, k == 170), n) + 1, 2), k = 0, 899)]
places = reshape([(modulo(k*k, 5) + 1, k = 1, 1800)], [2, 900])
rows = [(2*k + 2*modulo(k*k, 3), k = 0, 300)]
a = w(me)%a; {b}({b_section}) = w(me)%b; c = w(me)%c; s = w(me)%s; x = w(me)%x; t = w(me)%t
box%values = w(me)%box%values; box%grid = w(me)%box%grid
box%aim => aimed({aim}); box%aim = w(me)%box%aim
sync all"""

RESULTS = ["a", "b", "c%x", "c%v(0)", "c%v(3)", "box%values", "box%grid", "box%aim", "x"]

FUNCTIONS = """\
pure {type} function peek(image)
  integer, intent(in) :: image
  peek = a(3)[image]
end function
pure {type} function peek_copy(image)
  integer, intent(in) :: image
  peek_copy = w(image)%a(3)
end function
subroutine step(value)
  integer, intent(inout) :: value
  value = modulo(value + 2, 5)
end subroutine"""

# Where the image selector stands, what follows it, and the bounds that all images have.
ARRAYS = [
    ("a({})", "", [(-2, 37)]),
    ("b({}, {})", "", [(0, 11), (-1, 10)]),
    ("c({})", "%x", [(1, 20)]),
    ("c({})", "%v({})", [(1, 20), (0, 5)]),
    ("box", "%values({})", [(-1, 31)]),
    ("box", "%grid({}, {})", [(1, 8), (0, 8)]),
    ("box", "%aim({})", [(1, 40)]),
    ("s", "", []),
]


@dataclass
class Index:
    name: str
    low: int
    high: int


class NestWriter:
    def __init__(self, rng, number):
        self.rng = rng
        self.labels = iter(range(100 * number, 100 * number + 99))
        self.arrays = rng.sample(ARRAYS, rng.randint(1, 3))
        self.is_plain = rng.random() < 0.6  # without what keeps a nest from its fastest version
        self.indices = []
        self.names = []
        self.guards = []

    def unless_plain(self, chance):
        return not self.is_plain and self.rng.random() < chance

    def affine(self, lower, upper, may_leave=False):
        for _ in range(20):
            indices = self.rng.sample(
                self.indices, min(self.rng.choice((0, 1, 1, 1, 2)), len(self.indices))
            )
            terms = [(self.rng.choice((1, 1, 1, 1, -1, 2)), index) for index in indices]
            low = sum(min(factor * i.low, factor * i.high) for factor, i in terms)
            high = sum(max(factor * i.low, factor * i.high) for factor, i in terms)
            if may_leave or high - low <= upper - lower:
                offset = lower - low + self.rng.randint(0, max(upper - lower - high + low, 0))
                parts = [i.name if factor == 1 else f"({factor})*{i.name}" for factor, i in terms]
                return " + ".join(
                    [*parts, self.rng.choice((f"({offset})", f"(zero + ({offset}))"))]
                )
        return str(lower)

    def subscript(self, lower, upper):
        if self.unless_plain(0.15):
            value = f"{self.affine(lower, upper, True)} + {self.rng.choice((0, 3, 1000))}"
            self.guards.append(f"{value} <= {upper}")
            return value
        if self.unless_plain(0.15):
            return f"{lower} + m"
        if self.indices and self.rng.random() < 0.1:
            inner = self.rng.choice((self.indices[-1].name, f"int({self.element()})"))
            return f"{lower} + modulo(7*{inner}, {upper - lower + 1})"
        return self.affine(lower, upper)

    def image(self):
        if self.indices and self.rng.random() < (0.05 if self.is_plain else 0.3):
            return f"owner({self.affine(0, 63)})"
        return self.rng.choice(("p0", "p1", "p1", "p1", "p2", "owner(5)"))

    def element(self, extent=None):
        path, rest, bounds = self.rng.choice(
            [a for a in self.arrays if a[2] or not extent] or ARRAYS[:1]
        )
        subscripts = [self.subscript(*pair) for pair in bounds]
        if extent:
            dimension = self.rng.randrange(len(bounds))
            lower, upper = bounds[dimension]
            first = self.affine(lower, upper - extent + 1)
            last = f"{first} + {extent - 1}"
            subscripts[dimension] = self.rng.choice((f"{first}:{last}", f"{last}:{first}:-1"))
        before = path.count("{}")
        path, rest = path.format(*subscripts[:before]), rest.format(*subscripts[before:])
        if self.unless_plain(0.2):
            return f"<{path}{rest}>"
        return f"<{path}|{self.image()}|{rest}>"

    def assignment(self):
        self.guards = []
        extent = self.rng.randint(0, 5) if self.rng.random() < 0.15 else None
        local = f"<x(2:{extent + 1})>" if extent else f"<x({self.affine(1, 40)})>"
        terms = [self.element(extent) for _ in range(self.rng.randint(0, 3))] + [local]
        if self.unless_plain(0.1):
            terms.append("peek(p1)")
        target = self.rng.choice((self.element(extent), local, local if extent else "<t>"))
        line = f"{target} = modulo(int({' + '.join(terms)}), 97)"
        if self.unless_plain(0.1):
            never = ("<box|p1|%missing({})>", "<a({})|99|>", "<a({})|owner(1000000*(zero + 1))|>")
            return [
                f"if (zero > 0) <t> = {self.rng.choice(never).format(self.affine(1, 30))}",
                *self.guarded([line]),
            ]
        return self.guarded([line])

    def guarded(self, lines):
        for guard in self.guards[::-1]:
            lines = [f"if ({guard}) then", *lines, "end if"]
        return lines

    def condition(self):
        self.guards = []
        condition = f"modulo(int({self.element()}), {self.rng.choice((2, 3, 11))}) == 0"
        return condition if not self.guards else "m == 2"

    def statement(self):
        if len(self.indices) < 3 and self.rng.random() < 0.3:
            return self.loop()
        if self.unless_plain(0.15):
            return [
                self.rng.choice(("m = modulo(m + 1, 5)", "m = modulo(m + 3, 5)", "call step(m)"))
            ]
        if self.unless_plain(0.15):
            name = self.rng.choice(self.names)
            return [f"if ({self.condition()}) {self.rng.choice(('exit', 'cycle'))} {name}"]
        if self.rng.random() < 0.15:
            middle = self.rng.choice(("else", f"else if ({self.condition()}) then"))
            return [
                f"if ({self.condition()}) then",
                *self.assignment(),
                middle,
                *self.assignment(),
                "end if",
            ]
        return self.assignment()

    def loop(self):
        name = f"i{len(self.indices) + 1}"
        low = self.rng.randint(-2, 3)
        high = low + self.rng.choice((-1, 0, 2, 4, 4, 5, 5, 7, 17, 19))
        first, last = f"{low}", f"zero + ({high})"
        if self.indices and self.rng.random() < 0.2 and high >= low:
            first = self.rng.choice((self.affine(low, high), f"{low} + m/2"))
        control = self.rng.choice(
            [f"{first}, {last}"] * 4 + [f"{last}, {first}, -1", f"{first}, {last}, zero + 2"]
        )
        label = next(self.labels)
        is_labelled = self.rng.random() < 0.2
        self.indices.append(Index(name, low, max(low, high)))
        self.names.append("" if is_labelled else f"@loop{label}")
        body = [line for _ in range(self.rng.randint(1, 2)) for line in self.statement()]
        self.indices.pop()
        construct = self.names.pop()
        if is_labelled:
            return [f"do @{label} {name} = {control}", *body, f"@{label} continue"]
        return [f"{construct}: do {name} = {control}", *body, f"end do {construct}"]

    def listed_element(self, index):
        path, rest, bounds = self.rng.choice(self.arrays)
        lists = (f"places(1, {index})", f"places(2, 899 - {index})", f"homes({index})", "zero + 2")
        subscripts = [self.rng.choice(lists) for _ in bounds]
        before = path.count("{}")
        image = self.rng.choice((f"homes({index})", f"homes(899 - {index})", "p1"))
        return f"<{path.format(*subscripts[:before])}|{image}|{rest.format(*subscripts[before:])}>"

    def gather_loop(self):
        """Long enough for several strips, of which some stay with one image."""
        has_rows = self.rng.random() < 0.5
        index = "i2" if has_rows else "i1"
        body = []
        for _ in range(self.rng.randint(1, 2)):
            target = self.rng.choice(("<t>", "<t>", self.listed_element(index)))
            body.append(f"{target} = modulo(int(3*<t> + {self.listed_element(index)}) + i1, 97)")
        if not has_rows:
            return [
                f"do i1 = {self.rng.randrange(9)}, {self.rng.randint(250, 899)}",
                *body,
                "end do",
            ]
        last = self.rng.choice(("rows(i1 + 1) - 1", "rows(i1 + 1) - 1", "rows(i1) + 1"))
        return [
            f"do i1 = 0, {self.rng.randint(250, 299)}",
            f"do i2 = rows(i1), {last}",
            *body,
            "end do",
            "<x(modulo(i1 + i2, 40) + 1)> = <t>",
            "end do",
        ]

    def concurrent_loop(self):
        self.is_plain = True
        self.indices.append(Index("i1", 1, 20))
        mask = self.rng.choice(("", ", modulo(i1, 3) /= 0"))
        return [f"do concurrent (i1 = 1:20{mask})", f"<x(i1)> = {self.element()} + 1", "end do"]


def rendered(line, on_coarrays):
    def designator(found):
        path, *remote = found[1].split("|")
        if not on_coarrays:
            return f"w({remote[0] if remote else 'p0'})%{path}{remote[1] if remote else ''}"
        if not remote:
            return path
        image, rest = remote
        cosubscripts = f"modulo({image} - 1, 2) + 1, ({image} - 1)/2" if path == "s" else image
        return f"{path}[{cosubscripts}]{rest}"

    line = line.replace("<=", ".le.").replace(" > ", " .gt. ")
    while "<" in line:
        line = re.sub(r"<([^<>]*)>", designator, line)
    line = re.sub(r"@(?=\d)", "1" if on_coarrays else "2", line).replace(
        "@", "" if on_coarrays else "copy_"
    )
    return line if on_coarrays else line.replace("peek(", "peek_copy(")


def random_nest(rng, number):
    writer = NestWriter(rng, number)
    nest = rng.choices((writer.loop, writer.gather_loop, writer.concurrent_loop), (12, 2, 1))[0]()
    lines = [
        f"p0 = modulo({rng.randrange(4)}, n) + 1; p1 = modulo(p0, n) + 1; p2 = modulo(p1, n) + 1",
        "m = 1",
        "if (me == p0) then",
        *(rendered(line, True) for line in nest),
        "end if",
        "m = 1",
        *(rendered(line, False) for line in nest),
    ]
    return Statement(lines, None)


class LoopProgram:
    has_module = False

    def __init__(self, seed, statements):
        rng = random.Random(seed)
        self.seed = seed
        self.b_section = rng.choice((None, None, "1:12, :", "1:23:2, :", "12:1:-1, :"))
        self.choices = {
            "type": rng.choice(("integer", "integer(8)", "real(8)", "integer(2)")),
            "save": rng.choice(("", ", save")),
            "aim": rng.choice(("1:40", "3:42", "2:80:2")),
            "b": "whole" if self.b_section else "b",
            "b_bounds": "24, 12" if self.b_section else "0:11, -1:10",
            "b_section": self.b_section or ":, :",
        }
        self.statements = [random_nest(rng, number) for number in range(1, statements + 1)]

    def model(self, count):
        """The numbers of elements that differ from their copies."""
        return [[(name, [0]) for name in [*RESULTS, "s and t"]]] * count

    def lines(self):
        steps = [line for s in self.statements for line in (*s.lines, "sync all")]
        steps += [f"call note(count({name} /= w(me)%{name}))" for name in RESULTS]
        steps.append("call note(count([s /= w(me)%s, t /= w(me)%t]))")
        procedures = FUNCTIONS.format(**self.choices).splitlines()
        if self.b_section:
            dummy = f"{self.choices['type']} :: b(0:, -1:)[*]"
            procedures += scope("subroutine steps(b)", [dummy, *steps])
            steps = [f"call steps(whole({self.b_section}))"]
        body = [
            *DATA.format(**self.choices).splitlines(),
            *steps,
            f"call report({self.seed})",
            "sync all",
        ]
        return scope(f"subroutine seed{self.seed}", body, procedures)
