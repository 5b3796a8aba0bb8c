"""A bar that counts rows."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def row_progress(total: int, done: int = 0, *, shown: bool) -> Iterator[Callable[..., None]]:
    """Gives a function that takes how many more rows are done, and perhaps a warning to stand beside them."""
    if not (shown and sys.stderr.isatty()):
        yield lambda *_: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    warning = TextColumn("{task.description}", style="red")
    columns = (BarColumn(), MofNCompleteColumn(), "rows", TimeRemainingColumn(compact=True), warning)
    with Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4) as progress:
        bar = progress.add_task("", total=total, completed=done)
        yield lambda rows, text="": progress.update(bar, advance=rows, description=text)
