"""Keep a presenter's text on the whole terminal, fitted to its size."""

import signal
from collections.abc import Iterable
from typing import NamedTuple

from rich.console import Console, ConsoleOptions, RenderResult
from rich.live import Live
from rich.text import Text


class Page(NamedTuple):
    """Blank lines part its sections. The longest give way first, so that a large fleet hides no finding."""

    text: str

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        sections = [_fitted(section, console, options.max_width) for section in self.text.split("\n\n")]
        room = options.size.height - (len(sections) - 1)
        limit = max(map(len, sections))
        while limit > 2 and sum(min(len(lines), limit) for lines in sections) > room:
            limit -= 1
        yield Text("\n\n").join(Text("\n").join(_first(lines, limit)) for lines in sections)


def draw(heading: str, frames: Iterable[str]) -> None:
    with Live(Page(heading), screen=True, auto_refresh=False) as live:
        signal.signal(signal.SIGWINCH, lambda *_: live.refresh())
        live.refresh()
        for frame in frames:
            live.update(Page(f"{heading}\n\n{frame}"), refresh=True)


def _fitted(section: str, console: Console, width: int) -> list[Text]:
    """A table, known by its headings in capitals, is cut at the edge. Prose is wrapped."""
    text = Text.from_ansi(section)
    is_table = text.plain.partition("\n")[0].isupper()
    return list(text.wrap(console, width, no_wrap=is_table, overflow="ellipsis" if is_table else "fold"))


def _first(lines: list[Text], limit: int) -> list[Text]:
    if len(lines) <= limit:
        return lines
    return [*lines[: limit - 1], Text(f"… {len(lines) - limit + 1} more lines", style="dim")]
