"""The tests and targets that `--only` chooses."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Selection:
    texts: Sequence[str]  # none chooses all

    def has(self, name: str) -> bool:
        return not self.texts or any(text.lower() in name.lower() for text in self.texts)

    def __str__(self) -> str:
        return " or ".join(f"'{text}'" for text in self.texts)
