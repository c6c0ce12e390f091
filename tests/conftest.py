import os
import signal
import sys
from pathlib import Path

import pytest
from harness import ROOT, Installation


def pytest_addoption(parser):
    parser.addoption(
        "--prefix", type=Path, default=ROOT / "build/test/install", help="the installation to test"
    )
    parser.addoption(
        "--all-compilers",
        action="store_true",
        help="run every conformance case with every compiler, and on both routes",
    )
    parser.addoption(
        "--networks",
        help="run every conformance and ordering case on these networks of toolchains.py "
        "(A,B or all), where by default the cases take turns",
    )
    parser.addoption("--all-guests", action="store_true", help="for scripts/test-aarch64 --all")
    parser.addoption("--sanitize", help="the sanitizers that the installation was built with")


def pytest_configure():
    # So that `python3` is the one with the tests' packages.
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    # nohup and a shell's background job ignore these, and so would the programs that tests send
    # them to. A handler that does nothing protects pytest as well, and is not inherited.
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT):
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)


@pytest.fixture(scope="session")
def cafetto(request, tmp_path_factory):
    prefix = request.config.getoption("--prefix").resolve()
    if not (prefix / "bin/caf").exists():
        pytest.exit(f"no Cafetto in {prefix}: run scripts/test, or pass --prefix", returncode=2)
    sanitizers = request.config.getoption("--sanitize")
    flags = (f"-fsanitize={sanitizers}",) if sanitizers else ()
    return Installation(prefix, tmp_path_factory.mktemp("programs"), flags)
