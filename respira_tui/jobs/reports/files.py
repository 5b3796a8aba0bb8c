"""A report as HTML, Markdown or CSV. The site's text stays text in each."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import astuple
from html import escape
from pathlib import Path

from respira_tui.formats import count
from respira_tui.jobs.reports.content import Job, Line, Report, day
from respira_tui.sheets import export
from respira_tui.text import printable

PAGE_ENDINGS = (".html", ".md")
ENDINGS = (*PAGE_ENDINGS, ".csv")
LINES_ON_A_PAGE = 500

_HEADINGS = ("Change", "What", "Field", "Before", "After")
_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1d2327; }
body { max-width: 60rem; margin: 3rem auto; padding: 0 1rem; }
h1, h2 { line-height: 1.2; margin-bottom: .25rem; }
h2 { font-size: 1.2rem; margin-top: 2.5rem; break-after: avoid; }
p { color: #50575e; margin: .25rem 0; }
table { border-collapse: collapse; width: 100%; margin-top: 1rem; font-size: .9rem; }
th, td { text-align: start; vertical-align: top; padding: .4rem .75rem .4rem 0; }
tr { border-bottom: 1px solid #dcdcde; }
td { white-space: pre-line; overflow-wrap: break-word; max-width: 20rem; }
"""

# A heading with its level, a paragraph, or a table whose first row is its headings.
Block = tuple[int, str] | str | list[Sequence[str]]


def write_report(path: Path, report: Report) -> None:
    ending = path.suffix.lower()
    if ending == ".csv":
        export.write_results(path, lambda: _rows(report))
    else:
        text = _html(report) if ending == ".html" else "\n\n".join(map(_markdown, _blocks(report))) + "\n"
        path.write_text(printable(text), encoding="utf-8")


def _rows(report: Report) -> Iterator[export.Entry]:
    for job in report.jobs:
        about = {
            "date": f"{job.when:%Y-%m-%d %H:%M}",
            "job": job.title,
            "by": job.who,
            "session": job.session_id,
        }
        results = (("Result", name, "", "", text) for name, text in job.results)
        remarks = (("Note", text, "", "", "") for text in (job.remark,) if text)
        for cells in (*remarks, *map(astuple, job.lines), *results):
            yield about | dict(zip(map(str.lower, _HEADINGS), cells, strict=True))


def _blocks(report: Report) -> Iterator[Block]:
    yield 1, report.title
    yield f"{report.site_name} · {report.url}"
    yield f"{report.summary} {report.remark}".strip()
    for job in report.jobs:
        yield from _job_blocks(job, has_title=job.title not in report.title)


def _job_blocks(job: Job, *, has_title: bool) -> Iterator[Block]:
    if has_title:
        yield 2, job.title
    yield f"{day(job.when)}, {job.when:%H:%M}, by {job.who}. {job.remark}".strip()
    if job.lines:
        width = len(_HEADINGS) if any(line.field for line in job.lines) else 2
        yield [row[:width] for row in (_HEADINGS, *_grouped(job.lines[:LINES_ON_A_PAGE]))]
    if (more := len(job.lines) - LINES_ON_A_PAGE) > 0:
        yield f"And {count(more, 'more line')}."
    if job.results:
        yield [("Result", ""), *job.results]


def _grouped(lines: list[Line]) -> Iterator[Sequence[str]]:
    """An object is named once, beside its first field."""
    above = None
    for row in map(astuple, lines):
        yield ("", "", *row[2:]) if row[:2] == above and row[2] else row
        above = row[:2]


def _html(report: Report) -> str:
    head = '<meta charset="utf-8">\n<meta name="viewport" content="width=device-width, initial-scale=1">'
    title = f"<title>{escape(f'{report.site_name}: {report.title}')}</title>"
    body = "\n".join(map(_html_block, _blocks(report)))
    return f'<!DOCTYPE html>\n<html lang="en">\n{head}\n{title}\n<style>{_STYLE}</style>\n{body}\n</html>\n'


def _html_block(block: Block) -> str:
    if isinstance(block, str):
        return f"<p>{escape(block)}</p>"
    if isinstance(block, tuple):
        return f"<h{block[0]}>{escape(block[1])}</h{block[0]}>"
    tags = ["th", *["td"] * (len(block) - 1)]
    rows = (
        "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row)
        for tag, row in zip(tags, block, strict=True)
    )
    return "<table>\n" + "".join(f"<tr>{row}</tr>\n" for row in rows) + "</table>"


def _markdown(block: Block) -> str:
    if isinstance(block, str):
        return _literal(block)
    if isinstance(block, tuple):
        return f"{'#' * block[0]} {_literal(block[1])}"
    rows = [[_literal(cell) for cell in row] for row in block]
    rows.insert(1, ["---"] * len(block[0]))
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _literal(text: str) -> str:
    marks = r"[\\`*_\[\]<>|&~#]|^[-+=]|(?<=^\d)[.)]"
    return re.sub(marks, r"\\\g<0>", "; ".join(text.strip().splitlines()))
