"""Writes files so that a reader, or a crash, never sees half of one."""

import json
import os
from collections.abc import Mapping
from pathlib import Path

from cafetto.errors import Error


def check_writable(path: Path) -> None:
    """Fails now, rather than after a long measurement."""
    if path.is_dir():
        raise Error(f"cannot write {path}: it is a folder")
    if not path.parent.is_dir():
        raise Error(f"cannot write {path}: there is no folder {path.parent}")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise Error(f"cannot write {path}: permission denied")


def write_atomically(path: Path, content: str | bytes) -> None:
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    try:
        if path.exists() and not path.is_file():  # such as /dev/stdout, which must not be replaced
            path.write_bytes(data)
            return
        target = path.resolve()
        draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
        try:
            with draft.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise Error(f"cannot write {path}: {error.strerror}") from error


def write_json(path: Path, kind: str, version: int, body: Mapping[str, object]) -> None:
    """Writes what `document.read` reads. `kind` is the format's name, such as cafetto-bench."""
    whole = {"format": kind, "version": version, **body}
    write_atomically(path, json.dumps(whole, indent=1, allow_nan=False) + "\n")
