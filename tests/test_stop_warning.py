"""STOP and ERROR STOP name the floating-point exceptions that are signalling on their image."""

import pytest
from toolchains import using_compiler

WARNING = (
    "cafetto: image 2: floating-point exceptions are signalling: "
    "IEEE_DIVIDE_BY_ZERO IEEE_OVERFLOW\n"
)
ENDINGS = {
    "stop": (0, WARNING),
    "stop-code": (3, WARNING + "STOP 3\n"),
    "error-stop": (1, WARNING + "ERROR STOP wrong\n"),
    "quiet": (3, ""),
    "quiet-error": (4, ""),
    "end-program": (0, ""),
}


@pytest.mark.parametrize("route", [(), ("--direct",)], ids=str)
@pytest.mark.parametrize("compiler", [12, "flang"])
def test_each_ending(cafetto, compiler, route):
    program = cafetto.program("signalling", flags=("-O2", *route), env=using_compiler(compiler))
    for ending, expected in ENDINGS.items():
        done = cafetto.cafrun(2, program, ending)
        assert (done.returncode, done.stderr) == expected, ending


def test_gfortrans_option_chooses_the_exceptions(cafetto):
    flags = ("-O2", "-ffpe-summary=overflow")
    program = cafetto.program("signalling", flags=flags, env=using_compiler(12))
    assert cafetto.cafrun(2, program, "stop").stderr == WARNING.replace(" IEEE_DIVIDE_BY_ZERO", "")
