"""`--arg` and `--args`."""

import json
import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

import click

if TYPE_CHECKING:
    from respira_tui.cli.invocation import Invocation
    from respira_tui.site.api import Site

F = TypeVar("F", bound=Callable[..., Any])

# Any other value that begins with @ is text, such as a handle or a CSS rule.
_TEXT_FILE = re.compile(
    r"@((?:\.{0,2}|~)/.+|.+\.(?:md|markdown|mdown|mkd|txt|html?|css|json|xml|docx?|odt|pages|pdf|rtf))",
    re.IGNORECASE,
)


def argument_options(command: F) -> F:
    command = click.option(
        "--args",
        "json_args",
        metavar="JSON",
        help="All the values as a JSON object. @FILE reads a file, and - reads standard input.",
    )(command)
    return click.option(
        "--arg", "pairs", metavar="NAME=VALUE", multiple=True, help="One value, or @PATH for a file."
    )(command)


def read_arguments(pairs: Sequence[str], json_args: str | None) -> dict[str, Any]:
    """`--arg` values stay text, for the bridge to convert. No error repeats one, as it may be secret."""
    given: dict[str, str] = {}
    for position, pair in enumerate(pairs, 1):
        name, equals, value = pair.partition("=")
        if not (name and equals):
            raise click.UsageError(f"--arg number {position} is not of the form NAME=VALUE.")
        if name in given:
            raise click.UsageError(f"--arg gives {name!r} twice. For a list, use --args with JSON.")
        given[name] = value
    arguments = given if json_args is None else _read_object(json_args) | given
    try:
        json.dumps(arguments, ensure_ascii=False, allow_nan=False).encode()
    except UnicodeEncodeError:
        raise click.UsageError("A value is not UTF-8 text. Check the terminal's encoding.") from None
    except ValueError:
        _refuse("It holds a number that JSON cannot carry.")
    return arguments


def named_files(pairs: Sequence[str]) -> dict[str, str]:
    """The path of each `--arg NAME=@PATH` that may be a text file, by name."""
    values = (pair.partition("=") for pair in pairs)
    return {name: found[1] for name, _, value in values if (found := _TEXT_FILE.fullmatch(value))}


def send_files(
    invocation: "Invocation", args: dict[str, Any], schema_of: "Callable[[Site], Any]", *, preview: bool
) -> dict[str, Any]:
    """Upload each @PATH that stands for a file. Without one, the site is not asked for the schema."""
    marked = {name: value for name, value in args.items() if '"@' in json.dumps(value)}
    if not marked:
        return args

    from respira_tui.site.uploads import with_files

    site = invocation.connect(greet=False)
    return args | with_files(site, schema_of(site), marked, preview=preview)


def _read_object(source: str) -> dict[str, Any]:
    text: str | bytes = source
    if source == "-":
        text = sys.stdin.buffer.read()
    elif source.startswith("@"):
        text = Path(source[1:]).expanduser().read_bytes()
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        _refuse(f"It is not JSON: {error}.")
    if not isinstance(value, dict):
        _refuse('It must be a JSON object, such as {"name": "value"}.')
    return value


def _refuse(cause: str) -> NoReturn:
    raise click.BadParameter(cause, param_hint="--args")
