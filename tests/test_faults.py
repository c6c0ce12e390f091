"""A mistake in a program ends the job with one message that says where and why."""

import re

import pytest
from harness import line_marked
from toolchains import using_compiler

MISTAKES = {
    "get-image": ("get", "there is no image 99"),
    "put-image": ("put", "there is no image 0"),
    "put-outside": ("put", "outside the coarray"),
    "get-before": ("get", "outside the coarray"),
    "vector-outside": ("put", "outside the coarray"),
    "atomic-outside": ("atomic subroutine", "outside the coarray"),
    "unallocated-coarray": ("get", "the coarray is not allocated"),
    "unallocated-component": ("get", "not allocated or associated on image 2"),
    "unallocated-argument": ("get", "not allocated or associated on image 2"),
    "null-pointer": ("put", "not allocated or associated on image 2"),
    "component-bounds": ("get", "subscript 99 of dimension 1 is outside the bounds 1:3"),
    "loop-image": ("get", "there is no image 99"),
    "loop-gathered-image": ("get", "there is no image 4"),
    "loop-listed-image": ("get", "there is no image 99"),
    "loop-listed-component-bounds": ("get", "subscript 4 of dimension 1 is outside the bounds 1:3"),
    "loop-outside": ("put", "outside the coarray"),
    "loop-unallocated": ("get", "not allocated or associated on image 2"),
    "loop-component-bounds": ("get", "subscript 4 of dimension 1 is outside the bounds 1:3"),
    "sync-image": ("SYNC IMAGES", "there is no image 99"),
    "unlock": ("UNLOCK", "not locked"),
    "source-image": ("CO_BROADCAST", "there is no image 99"),
    "unequal-sizes": ("ALLOCATE", "same size on all images"),
    "too-large": ("ALLOCATE", "not enough memory"),
    "unformed-team": ("CHANGE TEAM", "not been defined by FORM TEAM"),
}


@pytest.mark.parametrize(
    ("compiler", "flags"),
    [(12, ("-g",)), (12, ("-g", "-O2")), ("flang", ("-g",))],
    ids=["O0", "O2", "flang"],
)
@pytest.mark.parametrize("mistake", MISTAKES)
def test_message_names_image_operation_line_and_cause(cafetto, mistake, compiler, flags):
    program = cafetto.program("faults", flags=flags, env=using_compiler(compiler))
    done = cafetto.cafrun(3, program, mistake)
    operation, cause = MISTAKES[mistake]
    place = rf"\S*faults\.f90:{line_marked('faults', mistake)}"
    assert (done.returncode, done.stdout) == (1, "")
    assert re.fullmatch(
        rf"cafetto: image [123]: {operation} at {place}: .*{cause}.*\n", done.stderr
    )


def test_message_without_debug_information(cafetto):
    done = cafetto.cafrun(1, cafetto.program("faults"), "get-image")
    assert done.stderr == "cafetto: image 1: get: there is no image 99: the job has images 1 to 1\n"
