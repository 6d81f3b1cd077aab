"""Results on standard output; progress and messages on standard error."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from capsule_viewer.base.work import Progress


def tell(*messages: str) -> None:
    for message in messages:
        print(message, file=sys.stderr)


def report(result: dict[str, Any], lines: Sequence[str], as_json: bool) -> None:
    print(json.dumps(result) if as_json else "\n".join(lines))


def table(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def percent(fraction: float) -> str:
    return f"{round(100 * fraction, 10):.3g} %"


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """One bar that follows every stage, shown only on a terminal."""
    from tqdm import tqdm

    with tqdm(disable=None, leave=False, bar_format="{desc} {bar:30} {n}/{total_fmt}", delay=0.2) as bar:

        def progress(stage: str, done: int, total: int) -> None:
            bar.desc, bar.total = stage, total or None
            bar.update(done - bar.n)

        yield progress
