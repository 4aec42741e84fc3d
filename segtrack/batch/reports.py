"""What became of each input of a batch."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, get_args

Status = Literal["done", "skipped", "failed", "partial", "pending"]
"""Skipped inputs were up to date. A stopped batch leaves some tracked in part, and some pending."""


@dataclass(frozen=True)
class Outcome:
    source: Path
    status: Status
    outputs: tuple[Path, ...] = ()
    error: str | None = None
    warnings: tuple[str, ...] = ()
    needs_overwrite: bool = False
    """Whether it failed only because something was in the way."""


@dataclass(frozen=True)
class Report:
    outcomes: list[Outcome]
    stopped: bool = False
    combined: tuple[Path, ...] = ()
    """Files that cover all the inputs."""

    @property
    def counts(self) -> dict[Status, int]:
        return {status: sum(outcome.status == status for outcome in self.outcomes) for status in get_args(Status)}

    def as_json(self) -> dict[str, Any]:
        items = [
            {
                "input": str(outcome.source),
                "status": outcome.status,
                "outputs": list(map(str, outcome.outputs)),
                "error": outcome.error,
                "warnings": list(outcome.warnings),
            }
            for outcome in self.outcomes
        ]
        return {
            "stopped": self.stopped,
            "counts": self.counts,
            "items": items,
            "combined": list(map(str, self.combined)),
        }
