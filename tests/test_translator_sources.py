"""The translator reads sources and module files as the compilers do."""

import re

import pytest
from harness import run, succeed
from toolchains import COMPILERS, required

UNTOUCHED = 3

FREE = """\
module m
  integer :: a(2)[*]
contains
  subroutine s(n)   ! it's a comment
    a(1)[1] = n + &
      1
    sync all; print *, a(:)[1]
  end subroutine
end module
"""

FIXED = """\
C     It's a comment
      SUBROUTINE S(A)
      INTEGER A(2)[*]
      DO 10 I = 1, 2
   10 A(I)[1] = I +
     &  1
      SYNC ALL
      END
"""

WAYS_TO_SAVE = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "byte-order-mark": lambda text: "\ufeff" + text,
    "other-case": str.swapcase,
    "tabs": lambda text: text.replace("\n      ", "\n\t"),
    "blank-lines": lambda text: text.replace("\n", "  \n\n"),
    "no-last-newline": str.rstrip,
}

# Each name that the program prints means something else to a careless reader.
LEGACY = """\
      PROGRAM LEGACY
      STRUCTURE /PAIR/
        REAL A(2)
        STRUCTURE INNER
          REAL N
        END STRUCTURE
      END STRUCTURE
      RECORD /PAIR/ P
      INTEGER A[*], N, WORD(2)
      DATA WORD /2*4H'[!;/
      IMAGE_INDEX(K) = K + 1
      P.A(1) = 2
      N = 1
      A = IMAGE_INDEX(6)
      TYPE 10, A[N], WORD(2), INT(P.A(1))
   10 FORMAT (I1, 3H [', A4, I2)
      END
"""

THIRD_PARTY = """\
module third_party
  type :: link
    integer, pointer :: next
  end type
  integer, protected :: guarded
  interface store
    module procedure store_integer, store_reals
  end interface
contains
  subroutine store_integer(to)
    integer, intent(out) :: to
  end subroutine
  subroutine store_reals(to)
    real, allocatable :: to(:)
  end subroutine
  subroutine inspect(object)
    class(link), intent(in) :: object
  end subroutine
  pure integer function add(a, b)
    integer, intent(in) :: a, b
    add = a + b
  end function
  impure elemental integer function noisy(a, b)
    integer, intent(in) :: a, b
    noisy = a + b
  end function
end module
"""

ITS_USER = """\
subroutine user(fixed, grown, chain, n)
  use third_party
  integer, intent(in) :: fixed[*]
  real, allocatable :: grown(:)[:]
  type(link) :: chain[*]
  call co_reduce(n, add)
  call co_reduce(n, noisy)
  call co_sum(guarded)
  call store(fixed[1])
  call store(grown)
  call inspect(chain[1])
end subroutine
"""


@pytest.fixture
def translate(cafetto, tmp_path):
    def translate(text, *options):
        (tmp_path / "in").write_bytes(text.encode())
        translator = cafetto.prefix / "lib/cafetto/cafetto-translate"
        return run([translator, *options, "in", "-o", "out"], cwd=tmp_path)

    return translate


@pytest.mark.parametrize("way", WAYS_TO_SAVE)
@pytest.mark.parametrize(
    ("form", "text"), [("--free", FREE), ("--fixed", FIXED)], ids=["free", "fixed"]
)
def test_the_way_a_file_was_saved_does_not_matter(translate, tmp_path, form, text, way):
    def code(source):
        assert translate(source, form, "--no-line-markers").returncode == 0
        words = re.sub(r"[\s&]", "", (tmp_path / "out").read_text().lower())
        return re.sub(r'remark\("\d+', "remark", words)  # it begins with a line number

    assert code(WAYS_TO_SAVE[way](text)) == code(text)


@pytest.mark.parametrize(
    "statement",
    [
        "print *, 'a[1]', [1, 2]  ! sync all",
        "lock = critical + event",
        "integer :: this_image(2); print *, this_image(1)",
        "external co_sum; call co_sum(x, y, z, z, z)",
        "team_number(i) = i; print *, team_number(1)",
        "this is not Fortran",
    ],
)
def test_what_only_looks_like_coarrays_is_left_to_the_compiler(translate, tmp_path, statement):
    assert translate(f"{statement}\nend\n", "--free").returncode == UNTOUCHED
    assert not (tmp_path / "out").exists()


def test_old_extensions_may_stand_beside_coarrays(cafetto, tmp_path):
    source = tmp_path / "legacy.f"
    source.write_text(LEGACY)
    program = cafetto.compile(source, flags=("-fdec", "-std=legacy"))
    assert cafetto.cafrun(1, program).stdout == "7 [''[!; 2\n"


def test_errors_name_the_users_files(translate, tmp_path):
    (tmp_path / "part.inc").write_text("\nsync all (1)\n")
    done = translate('include "part.inc"\n# 40 "main.F90"\nsync images\nend\n', "--free")
    places = [line.partition(": error")[0] for line in done.stderr.splitlines()]
    assert places == ["part.inc:2", "main.F90:40"]


@pytest.mark.parametrize("compiler", [12, 16, "flang"])
def test_rules_apply_to_what_a_plain_module_declares(translate, tmp_path, compiler):
    (tmp_path / "third_party.f90").write_text(THIRD_PARTY)
    succeed([required(COMPILERS[compiler]), "-fsyntax-only", "third_party.f90"], cwd=tmp_path)
    family = "flang" if compiler == "flang" else "gfortran"
    assert translate(ITS_USER, "--free", "--compiler", family).stderr.splitlines() == [
        "in:7: error: OPERATION of CO_REDUCE must be a pure function with two arguments",
        "in:8: error: A of CO_SUM must be definable, but guarded is PROTECTED",
        "in:9: error: the argument to of store_integer must be definable, but fixed is INTENT(IN)",
        "in:10: error: the argument to of store_reals is allocatable, so it must have the dummy's "
        "corank, 0",
        "in:11: error: the argument object of inspect must not be coindexed, as it has a pointer "
        "component",
    ]
