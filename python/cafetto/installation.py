"""Where the rest of Cafetto is, in a build folder or in an installation."""

import functools
import json
import os
from pathlib import Path

from cafetto.errors import Error

_HERE = Path(__file__).resolve().parent.parent


@functools.cache
def facts() -> dict[str, str]:
    """What CMake recorded: version, build_type, compiler, and the names and folders used below."""
    recorded: dict[str, str] = json.loads((_HERE / "installation.json").read_text("utf-8"))
    return recorded


def data_folder() -> Path:
    return _HERE.parent


def library_folder() -> Path:
    return (_HERE / facts()["lib"]).resolve()


def command(name: str) -> Path:
    """`caf` or `cafrun`, whatever they are called here, or an application such as `cafetto-lbm`."""
    path = (_HERE / facts()["bin"]).resolve() / (
        facts()[name] if name in ("caf", "cafrun") else name
    )
    if not os.access(path, os.X_OK):
        raise Error(f"{name} is not installed in {path.parent}")
    return path
