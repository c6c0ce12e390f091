"""The module that all generated programs use: the same few procedures for each intrinsic type."""

from generator.entities import KINDS, Intrinsic
from generator.memory import SCALE

# A processor without one of the wide kinds gets the next narrower one. Flang 22 gets no kind 10,
# of which its own assignment of a structure copies too few bytes.
REAL_KINDS = {
    4: "kind(0.0)",
    8: "kind(0d0)",
    10: "merge(max(selected_real_kind(18), rea8), rea8, is_gfortran)",
    16: "max(selected_real_kind(30), rea10)",
}

# The statements that fill x, show it, and flip it.
BODIES = {
    "integer": ("x = draw()", "call note(int(x))", "x = -x"),
    "real": ("x = draw()/2.0", f"call note(int(x*{SCALE}))", "x = -x"),
    "complex": (
        "i = draw(); x = cmplx(i, draw())",
        f"call note(int(real(x)*{SCALE})); call note(int(aimag(x)*{SCALE}))",
        "x = -x",
    ),
    "logical": ("x = modulo(draw(), 2) == 0", "call note(merge(1, 0, x))", "x = .not. x"),
    "character": (
        "do i = 1, len(x); x(i:i) = achar(97 + modulo(draw(), 26), kind(x)); end do",
        "do i = 1, len(x); call note(ichar(x(i:i))); end do",
        "if (len(x) > 1) x = x(2:) // x(1:1)",
    ),
}

PROCEDURES = """
  impure elemental subroutine fill_{name}(x)
    {type}, intent(inout) :: x
    integer :: i
    {0}
  end subroutine
  impure elemental subroutine show_{name}(x)
    {type}, intent(in) :: x
    integer :: i
    {1}
  end subroutine
  elemental subroutine flip_{name}(x)
    {type}, intent(inout) :: x
    {2}
  end subroutine
  subroutine reverse_{name}(x)
    {type}, intent(inout) :: x(:)
    x = x(size(x):1:-1)
  end subroutine
"""

FUNCTIONS = """\
  elemental {type} function same_{name}(x)
    {type}, intent(in) :: x
    same_{name} = x
  end function
  pure {type} function last_{name}(x)
    {type}, intent(in) :: x(:)
    last_{name} = x(size(x))
  end function
"""

MODULE = """\
module support
  use, intrinsic :: iso_fortran_env, only: compiler_version
  implicit none
  logical, parameter :: is_gfortran = index(compiler_version(), "GCC") > 0
{constants}
  integer :: me, n, k1, k2, k3, j, zero = 0
  integer :: next[*], table(40)[*]
  integer, private :: counter = 0, noted = 0, notes(200000)
contains
  subroutine start
    me = this_image()
    n = num_images()
    k1 = mod(me, n) + 1
    k2 = mod(k1, n) + 1
    k3 = mod(k2, n) + 1
    next = k1
    table = [(100*me + j, j = 1, size(table))]
    sync all
  end subroutine
  logical function is_wanted(seed)
    integer, intent(in) :: seed
    character(20) :: wanted, this
    call get_command_argument(1, wanted)
    write (this, "(i0)") seed
    is_wanted = wanted == "" .or. wanted == this
  end function
  integer function draw()
    draw = mod(37*counter + 11*me, 101) - 50
    counter = counter + 1
  end function
  subroutine note(value)
    integer, intent(in) :: value
    noted = noted + 1
    notes(noted) = value
  end subroutine
  subroutine report(seed)
    integer, intent(in) :: seed
    print "(*(i0, :, 1x))", seed, me, notes(:noted)
    counter = 0
    noted = 0
  end subroutine
{procedures}end module
"""


def kind_value(element):
    if element.category in ("real", "complex"):
        return REAL_KINDS[element.kind]
    return element.kind


def support_source():
    types = [Intrinsic(category, kind) for category, kinds in KINDS.items() for kind in kinds]
    constants = [f"  integer, parameter :: {t.name} = {kind_value(t)}" for t in types]
    procedures = [
        (PROCEDURES + ("" if t.category == "character" else FUNCTIONS)).format(
            *BODIES[t.category], name=t.name, type=t.specification("*")
        )
        for t in types
    ]
    return MODULE.format(constants="\n".join(constants), procedures="".join(procedures))
