"""Reads versioned JSON. Every complaint names the file and the field, as in
`a.json: runs[3].seconds must be a number, not "fast"`."""

import itertools
import json
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NoReturn

from cafetto.errors import Error

MAX_BYTES = 256 << 20
# Sums and products of stored numbers then stay finite.
MAX_NUMBER = 1e30
MAX_COUNT = 2**64


def _is_amount(value: object) -> bool:
    return (type(value) is float or type(value) is int) and 0 <= value <= MAX_NUMBER


class Field:
    """A JSON value that knows where it came from."""

    __slots__ = ("_key", "_parent", "value")

    def __init__(self, value: object, key: str | int, parent: "Field | None" = None) -> None:
        """Without a parent, `key` names the file."""
        self.value = value
        self._key = key
        self._parent = parent

    def _place(self) -> tuple[str, str]:
        if self._parent is None:
            return str(self._key), ""
        file, path = self._parent._place()
        step = f"[{self._key}]" if isinstance(self._key, int) else f".{self._key}"
        return file, path + step

    def fail(self, complaint: str) -> NoReturn:
        file, path = self._place()
        raise Error(f"{file}: {path.removeprefix('.') or 'the file'} {complaint}")

    def must_be(self, wanted: str) -> NoReturn:
        if isinstance(self.value, list | dict):
            shown = f"a list of {len(self.value)}" if isinstance(self.value, list) else "an object"
        else:
            shown = json.dumps(self.value)
        self.fail(f"must be {wanted}, not {shown if len(shown) <= 40 else shown[:37] + '...'}")

    def _members(self) -> dict[str, object]:
        return self.value if isinstance(self.value, dict) else self.must_be("an object")

    def __getitem__(self, name: str) -> "Field":
        members = self._members()
        member = Field(members.get(name), name, self)
        return member if name in members else member.fail("is missing")

    def get(self, name: str) -> "Field | None":
        """None if the member is absent or null."""
        return None if self._members().get(name) is None else self[name]

    def members(self) -> dict[str, "Field"]:
        return {name: Field(value, name, self) for name, value in self._members().items()}

    def elements(self, at_least: int = 0, at_most: int | None = None) -> list["Field"]:
        if not isinstance(self.value, list):
            self.must_be("a list")
        if len(self.value) < at_least:
            self.must_be(f"a list of at least {at_least}")
        if at_most is not None and len(self.value) > at_most:
            self.must_be(f"a list of at most {at_most}")
        return [Field(value, index, self) for index, value in enumerate(self.value)]

    def text(self) -> str:
        if not isinstance(self.value, str):
            self.must_be("a text")
        # JSON can spell half a surrogate pair, which cannot be printed.
        return self.value if self.value.isascii() else self.value.encode(errors="replace").decode()

    def choice(self, choices: Collection[str]) -> str:
        """One of `choices`, whatever its letter case in the file."""
        if self.text() in choices:
            return self.text()
        word = self.text().strip().lower()
        known = next((choice for choice in choices if choice.lower() == word), None)
        return self.must_be("one of " + ", ".join(choices)) if known is None else known

    def finite(self) -> object:
        """The whole value, which can be written as JSON again."""
        try:
            json.dumps(self.value, allow_nan=False)
        except (RecursionError, ValueError):
            self.fail("holds a NaN or an infinity, or is nested too deeply")
        return self.value

    def flag(self) -> bool:
        return self.value if isinstance(self.value, bool) else self.must_be("true or false")

    def number(self, minimum: float = -MAX_NUMBER, maximum: float = MAX_NUMBER) -> float:
        value = self.value
        if isinstance(value, bool) or not isinstance(value, int | float) or value != value:
            self.must_be("a number")
        if value < minimum:
            self.must_be(f"at least {minimum:.15g}")
        if value > maximum:
            self.must_be(f"at most {maximum:.15g}")
        return float(value)

    def amounts(self, at_most: int) -> list[float]:
        """A list of numbers, none negative. Quicker than asking each element."""
        values = self.value
        if isinstance(values, list) and len(values) <= at_most and all(map(_is_amount, values)):
            return values
        return [element.number(0) for element in self.elements(at_most=at_most)]

    def amount_rows(self, width: int, at_most: int) -> list[list[float]]:
        """A list of lists of `width` such numbers."""
        rows = self.value
        if (
            isinstance(rows, list)
            and len(rows) <= at_most
            and all(type(row) is list and len(row) == width for row in rows)
            and all(map(_is_amount, itertools.chain.from_iterable(rows)))
        ):
            return rows
        return [
            [cell.number(0) for cell in row.elements(width, width)]
            for row in self.elements(0, at_most)
        ]

    def counts(self, *names: str) -> list[int]:
        """Members that are whole numbers. Quicker than asking for each."""
        members = self._members()
        return [
            value
            if type(value := members.get(name)) is int and 0 <= value <= MAX_COUNT
            else self[name].integer()
            for name in names
        ]

    def positive(self) -> float:
        """A number that can be divided by."""
        value = self.number()
        return value if value >= 1 / MAX_NUMBER else self.must_be("above 0")

    def integer(self, minimum: int = 0, maximum: int = MAX_COUNT) -> int:
        value = self.number(minimum, maximum)
        if not value.is_integer():
            self.must_be("a whole number")
        return self.value if isinstance(self.value, int) else int(value)


def parse(content: bytes, name: str) -> Field:
    def without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
        members = dict(pairs)
        if len(members) != len(pairs):
            repeated = next(key for key, _ in pairs if members.pop(key, pairs) is pairs)
            raise Error(f"{name}: the field {json.dumps(repeated)} appears twice in one object")
        return members

    if not content.strip():
        raise Error(f"{name}: the file is empty")
    try:
        return Field(json.loads(content, object_pairs_hook=without_repeats), name)
    except json.JSONDecodeError as error:
        raise Error(f"{name}:{error.lineno}:{error.colno}: {_describe(error)}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Error(
            f"{name}:{line}: not valid {error.encoding.upper()}: {error.reason}. "
            "Save the file as UTF-8"
        ) from None
    except (RecursionError, ValueError):
        raise Error(f"{name}: not valid JSON: nested too deeply, or a number is too long") from None


def _describe(error: json.JSONDecodeError) -> str:
    before = error.doc[: error.pos]
    last_key = before[: max(before.rfind('":'), 0)].rpartition('"')[2][-40:]
    place = f" after the field {json.dumps(last_key)}" if last_key else ""
    is_cut = not error.doc[error.pos :].strip() or error.msg.startswith("Unterminated")
    return f"not valid JSON{place}: " + ("the file is cut short" if is_cut else error.msg)


def read(path: Path, versions: Mapping[str, int]) -> Field:
    """A file whose "format" is a key of `versions`, and whose "version" is at most that value."""
    try:
        with path.open("rb") as file:
            content = b"" if path.stat().st_size > MAX_BYTES else file.read(MAX_BYTES + 1)
            if max(path.stat().st_size, len(content)) > MAX_BYTES:
                raise Error(f"{path}: the file is larger than {MAX_BYTES >> 20} MiB")
    except OSError as error:
        raise Error(f"cannot read {path}: {error.strerror}") from error
    root = parse(content, str(path))
    newest = versions[root["format"].choice(versions)]
    if (version := root["version"].integer(1)) > newest:
        root["version"].fail(f"is {version}, but this Cafetto reads only up to {newest}")
    return root
