"""Setting what a run did against what its case expects. Each function yields the faults."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import httpx

from respira_tui.formats import count
from respira_tui.html_text import visible_text
from respira_tui.playbook.format.cases import ExpectedChange, ExpectedPage
from respira_tui.playbook.format.pointers import MISSING, get, get_text
from respira_tui.site.models import Change

# WordPress curls the quotes that it prints.
_STRAIGHT = str.maketrans("‘’′“”″", "'''\"\"\"")


def result_faults(expected: Any, actual: Any, name: str = "result") -> Iterator[str]:
    """An object may have more keys than are expected."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        for key, value in expected.items():
            yield from result_faults(value, get(actual, (key,)), f"{name}.{key}")
    elif isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        for position, pair in enumerate(zip(expected, actual, strict=True)):
            yield from result_faults(*pair, f"{name}.{position}")
    elif expected != actual or isinstance(expected, bool) != isinstance(actual, bool):
        yield f"{name} is {'missing' if actual is MISSING else _json(actual)}, not {_json(expected)}."


def change_faults(expected: int | Sequence[ExpectedChange], changes: Sequence[Change]) -> Iterator[str]:
    if isinstance(expected, int):
        if len(changes) != expected:
            yield f"It made {count(len(changes), 'change')}, not {expected}{listed(changes)}."
        return
    left = list(changes)
    # The narrowest choose first, so that a loose one does not take their only match.
    for wanted in sorted(expected, key=lambda one: sum(_fits(one, change) for change in changes)):
        if found := next((change for change in left if _fits(wanted, change)), None):
            left.remove(found)
        else:
            yield f"No change matches {_json(wanted.model_dump(exclude_defaults=True))}."
    for change in left:
        fields = {field.name: field.after for field in change.fields}
        yield f"Not expected: {change.action} {change.label} {_json(fields)}."


def listed(changes: Sequence[Change]) -> str:
    return "".join([": " if changes else "", ", ".join(f"{one.action} {one.label}" for one in changes[:10])])


def page_faults(page: ExpectedPage, site_url: str, result: Any) -> Iterator[str]:
    address = site_url + page.path if page.path else get_text(result, *page.result.split("."))
    if not f"{address}/".startswith(f"{site_url}/"):
        yield f"result.{page.result} is not an address on the test site."
        return
    name = address.removeprefix(site_url) or "/"
    try:
        reply = httpx.get(address, timeout=60, trust_env=False)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        yield f"{name} did not answer: {error}."
        return
    location = reply.headers.get("location", "").removeprefix(site_url)
    status = page.status or (reply.status_code if page.redirects_to else 200)
    if (reply.status_code, location) != (status, page.redirects_to):
        wanted = (
            f"a redirect ({page.status or 'any'}) to {page.redirects_to}" if page.redirects_to else status
        )
        yield f"{name} answers {reply.status_code}{f' to {location}' if location else ''}, not {wanted}."
        return
    text = _even(visible_text(reply.text))
    yield from (f"{name} does not show {_json(words)}." for words in page.shows if _even(words) not in text)
    yield from (f"{name} shows {_json(words)}." for words in page.hides if _even(words) in text)
    yield from (f"The HTML of {name} lacks {_json(part)}." for part in page.source if part not in reply.text)


def _fits(wanted: ExpectedChange, change: Change) -> bool:
    fields = {field.name: field.after for field in change.fields}
    return (
        wanted.action in (None, change.action)
        and wanted.label in change.label
        and wanted.fields.items() <= fields.items()
    )


def _json(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 300 else f"{text[:300]}…"


def _even(text: str) -> str:
    return " ".join(text.translate(_STRAIGHT).split())
