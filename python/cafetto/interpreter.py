"""Moves to another Python if this one lacks something. Python 3.6 must be able to parse this."""

import importlib.util
import os
import subprocess
import sys

from cafetto.errors import Error

OLDEST = (3, 10)
SETTING = "CAFETTO_PYTHON"


def _candidates() -> "list[str]":
    folders = [*os.get_exec_path(), "/usr/bin", "/usr/local/bin"]
    names = ["python3", *(f"python3.{minor}" for minor in range(20, OLDEST[1] - 1, -1))]
    paths = (os.path.join(folder, name) for name in names for folder in folders if folder)
    return [path for path in dict.fromkeys(paths) if os.access(path, os.X_OK)]


def _suits(python: str, modules: "tuple[str, ...]") -> bool:
    probe = (
        f"import importlib.util, sys; sys.exit(sys.version_info < {OLDEST}"
        " or not all(map(importlib.util.find_spec, sys.argv[1:])))"
    )
    nothing = subprocess.DEVNULL
    try:
        command = [python, "-c", probe, *modules]
        return subprocess.call(command, stdin=nothing, stdout=nothing, stderr=nothing, cwd="/") == 0
    except OSError:
        return False


def require(*modules: str) -> None:
    """Returns if the modules can be imported, else starts the whole command again in a Python
    that has them. So call it before the command prints or changes anything."""
    missing = [module for module in modules if importlib.util.find_spec(module) is None]
    if sys.version_info >= OLDEST and not missing:
        return
    chosen = os.environ.get(SETTING, "").strip()
    for python in [] if chosen else _candidates():
        if _suits(python, modules):
            os.execv(python, [python, "-B", *sys.argv])
    needs = " and ".join(modules)
    needs = "this needs Python {}.{} or later".format(*OLDEST) + (needs and " with " + needs)
    found = f"{SETTING} names {chosen}, which is not that" if chosen else "none was found"
    packages = " ".join("python3-" + module for module in modules) or "python3"
    pip = f" or `python3 -m pip install {' '.join(modules)}`" if modules else ""
    raise Error(f"{needs}, and {found}. Run `apt install {packages}`{pip}, or set {SETTING}")
