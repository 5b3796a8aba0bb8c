"""Files from the operator's disk, as the values of inputs and arguments with `format: "file"`.

The bytes go ahead of the run in small parts, and the value only refers to them. It serves one run.
"""

import base64
import binascii
import io
import re
import secrets
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import quote

from respira_tui.errors import RespiraError
from respira_tui.playbook.format.pointers import get_object
from respira_tui.site.api import Args, Site, route

# Even base64-encoded twice for a firewall, a part fits nginx's and older MySQL's default of 1 MB.
PART_BYTES = 512 * 1024

# Over SSH and locally each parallel upload boots a WordPress, which is too slow for a small file.
_LANES = {"rest": 4, "ssh": 2, "local": 1}
_PARTS_PER_LANE = 3

NOT_A_PATH = re.compile(r"(data|upload):|https?://", re.IGNORECASE)


def file_value(site: Site, path: Path, *, preview: bool = False) -> str:
    """Send a file, and give the value that stands for it. For a preview or a check, nothing is sent."""
    try:
        if not path.is_file():
            cause = "it is not a file" if path.exists() else "there is no such file"
            raise RespiraError("respira_file_not_found", f"Cannot upload {path}: {cause}.")
        with path.open("rb") as stream:
            return _send(site, path.name, stream, preview)
    except OSError as error:
        raise RespiraError("respira_file_unreadable", f"Cannot upload {path}: {error.strerror}.") from error


def with_files(site: Site, schema: Any, args: Args, *, preview: bool = False, folder: Path = Path()) -> Args:
    """`args` with `file_value` in the place of each path that `schema` takes for a file.

    A path may begin with @, and counts from `folder`. Web addresses and data URLs stay as they are.
    """

    def convert(text: str, unsent: bool) -> str:
        if NOT_A_PATH.match(text):
            return text
        return file_value(site, folder / _expand(text.removeprefix("@")), preview=unsent)

    # Every file is checked before the first is sent.
    checked: Args = map_files(schema, args, lambda text: convert(text, True))
    return checked if preview else map_files(schema, args, lambda text: convert(text, False))


def with_inline_files(site: Site, schema: Any, args: Args) -> Args:
    """`args` with large base64 and data URLs sent ahead. For agents, so no path is ever read."""

    def convert(text: str) -> str:
        header, _, data = text.partition(",") if text.startswith("data:") else (";base64", "", text)
        if len(data) < PART_BYTES or not header.endswith(";base64"):
            return text
        try:
            content = base64.b64decode("".join(data.split()), validate=True)
        except (binascii.Error, ValueError):
            raise RespiraError("respira_invalid_file", "The file is not valid base64.") from None
        return _send(site, "", io.BytesIO(content), False)

    sent: Args = map_files(schema, args, convert)
    return sent


def _expand(text: str) -> Path:
    return Path(text).expanduser() if text.startswith("~/") else Path(text)


def map_files(schema: Any, value: Any, convert: Callable[[str], str]) -> Any:
    """`value` with each text that `schema` takes for a file put through `convert`."""
    schema = get_object(schema)
    if isinstance(value, dict):
        return {key: map_files(get_object(schema, "properties", key), v, convert) for key, v in value.items()}
    if isinstance(value, list):
        return [map_files(schema.get("items"), entry, convert) for entry in value]
    if not isinstance(value, str) or not value.strip():
        return value
    if get_object(schema, "items").get("format") == "file":
        return [convert(entry.strip()) for entry in re.split(r"[,\n]", value) if entry.strip()]
    return convert(value.strip()) if schema.get("format") == "file" else value


def _send(site: Site, name: str, stream: BinaryIO, preview: bool) -> str:
    size = stream.seek(0, io.SEEK_END)
    if not size:
        raise RespiraError("respira_invalid_file", f"Cannot upload {name}: it is empty.")
    if size > PART_BYTES and size > (most := site.info.limits["file_bytes"]):
        message = f"Cannot upload {name or 'the file'}: it is past the limit of {most >> 20} MB."
        raise RespiraError("respira_limit_exceeded", message)
    upload_id = "unsent" if preview else secrets.token_hex(12)
    if not preview:
        _send_parts(site, upload_id, stream, size)
    return f"upload:{upload_id}/{size}/{quote(name, safe='', errors='replace')}"


def _send_parts(site: Site, upload_id: str, stream: BinaryIO, size: int) -> None:
    reading = threading.Lock()

    def send(offset: int) -> None:
        with reading:
            stream.seek(offset)
            part = stream.read(PART_BYTES)
        site.request("PUT", route("uploads", upload_id), offset=offset, data=base64.b64encode(part).decode())

    # The first part goes alone, since it may have to create the table or adapt to a firewall.
    send(0)
    rest = range(PART_BYTES, size, PART_BYTES)
    with ThreadPoolExecutor(min(_LANES[site.connection.kind], 1 + len(rest) // _PARTS_PER_LANE)) as lanes:
        # After a failure or Ctrl+C, `map` drops the parts that have not begun.
        list(lanes.map(send, rest))
