"""Putting a site's files back as they were."""

import os
import shutil
from pathlib import Path


class SavedFiles:
    def __init__(self, folder, *, skip=()):
        """Links are not followed, and folders named in `skip` are not entered."""
        self._folder, self._skip = folder, skip
        self._stamps = dict(self._walk(folder))
        self._bytes = {path: Path(path).read_bytes() for path, stamp in self._stamps.items() if stamp}

    def reset(self):
        now = dict(self._walk(self._folder))
        for path in map(Path, sorted(now.keys() - self._stamps.keys())):
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)
        for name, stamp in self._stamps.items():
            if name not in now or now[name] != stamp:
                path = Path(name)
                if stamp is None:
                    path.mkdir()
                else:
                    path.write_bytes(self._bytes[name])
                    self._stamps[name] = _stamp(path.stat())

    def _walk(self, folder):
        for entry in list(os.scandir(folder)):
            if entry.is_dir(follow_symlinks=False):
                yield entry.path, None
                if entry.name not in self._skip:
                    yield from self._walk(entry.path)
            else:
                yield entry.path, () if entry.is_symlink() else _stamp(entry.stat())


def _stamp(stat):
    return stat.st_mtime_ns, stat.st_size
