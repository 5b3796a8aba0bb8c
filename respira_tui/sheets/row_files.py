"""The files that rows name."""

from pathlib import Path

from respira_tui.errors import RespiraError
from respira_tui.playbook.format.models import Schema
from respira_tui.playbook.format.pointers import get_object, strings
from respira_tui.sheets.options import Source
from respira_tui.site import uploads
from respira_tui.site.api import Args, Site


class RowFiles:
    """A path in a cell is relative to the sheet's folder. One given for all rows, to the current folder."""

    def __init__(self, site: Site, schema: Schema, source: Source, common: Args) -> None:
        self.inputs = {
            name: rule
            for name, rule in get_object(schema, "properties").items()
            if any(path[-1] == "format" and text == "file" for path, text in strings(rule))
        }
        self._site, self._common = site, common
        self._folder = (source.folder or source.path.parent).absolute()
        self._allowed = [folder.resolve() for folder in (self._folder, source.allow_files) if folder]

    def attach(self, name: str, args: Args, *, preview: bool) -> None:
        """Put the value that stands for the input's file in the place of its path."""
        if name not in args:
            return
        rule, folder = self.inputs[name], Path()
        if name not in self._common:
            folder = self._folder
            args[name] = uploads.map_files(rule, args[name], self._allowed_path)
        schema = {"properties": {name: rule}}
        args |= uploads.with_files(self._site, schema, {name: args[name]}, preview=preview, folder=folder)

    def _allowed_path(self, text: str) -> str:
        """Sheets come from clients, and an upload is public: a row may not name just any file."""
        if uploads.NOT_A_PATH.match(text):
            return text
        written = Path(text.removeprefix("@").replace("\\", "/"))
        path = self._folder / (written.expanduser() if written.parts[:1] == ("~",) else written)
        if "\0" in text or not any(path.resolve().is_relative_to(folder) for folder in self._allowed):
            hint = "Move it beside the sheet, or name its folder with --allow-files."
            raise RespiraError("respira_file_outside", f"{text} is outside the sheet's folder.", hint=hint)
        return str(path)
