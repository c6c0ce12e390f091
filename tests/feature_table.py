"""Writes the tables of docs/compilers.md from the conformance suite: python3 tests/feature_table.py

The suite's expected failures are strict, so its directives are its results whenever it passes.
"""

import re

from conformance_suite import CASES
from harness import ROOT

DOCUMENT = ROOT / "docs/compilers.md"
MAJORS = (12, 13, 14, 15, 16)


def row(*cells):
    return "| " + " | ".join(map(str, cells)) + " |\n"


def score(cases, major):
    accepted = [case for case in cases if major >= case.since]
    return f"{sum(not case.defect_in(major) for case in accepted)} of {len(accepted)}"


def table():
    features = sorted({case.source.parent.name for case in CASES})
    text = row("Programs that pass", *(f"gfortran {major}" for major in MAJORS))
    text += row(*["---"] * (len(MAJORS) + 1))
    for feature in features:
        cases = [case for case in CASES if case.source.parent.name == feature]
        text += row(feature, *(score(cases, major) for major in MAJORS))
    return text + row("**all**", *(score(CASES, major) for major in MAJORS))


def updated_document():
    text = DOCUMENT.read_text()
    missing = [case.name for case in CASES if case.defects and case.name not in text]
    assert not missing, f"describe these defects in {DOCUMENT.name}: {missing}"
    return re.sub(r"(?s)(<!-- generated -->\n).*?(<!-- end -->)", rf"\g<1>{table()}\2", text)


if __name__ == "__main__":
    DOCUMENT.write_text(updated_document())
