"""A store of JSON values in the user's cache folder, keyed by content.

Each entry carries a checksum of its key and value, so one that is damaged, half written or misplaced
is only a miss. Trouble with the folder is never an error.
"""

import json
import os
import sys
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

# Entries are spread over folders. Each is trimmed when it is written to, which costs little.
SHARD_BYTES = 1 << 19  # of each of 256
LARGE_SHARD_BYTES = 1 << 23  # of each of 16
BLOCK_BYTES = 4096  # what even the smallest file takes on disk

_PACKAGE = Path(__file__).parent.parent
_LIBRARIES = ("flint", "lark", "sympy", "z3")


def default_folder() -> Path:
    if chosen := os.environ.get("STABCHECK_CACHE_DIR"):
        return Path(chosen)
    usual = "~/Library/Caches" if sys.platform == "darwin" else "~/.cache"
    base = os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME")
    return Path(base or os.path.expanduser(usual), "stabcheck")


def content_hash(text: str) -> str:
    return sha256(text.encode(errors="surrogatepass")).hexdigest()


@cache
def checker_fingerprint() -> str:
    """Changes with the checker's code, grammar and theory, and with the versions of what it runs on."""
    digest = sha256(repr([sys.version, *map(_installed_version, _LIBRARIES)]).encode())
    for folder, subfolders, names in os.walk(_PACKAGE):
        subfolders[:] = sorted(set(subfolders) - {"__pycache__", "library"})
        for name in sorted(names):
            if not name.startswith(".") and not name.endswith("~"):  # an editor's scratch files
                with suppress(OSError), open(os.path.join(folder, name), "rb", buffering=0) as file:
                    digest.update(os.fsencode(name) + sha256(file.read()).digest())
    return digest.hexdigest()


def _installed_version(module: str) -> object:
    """Read from the name of its metadata folder: importing it, or `importlib.metadata`, is too slow."""
    spec = PathFinder.find_spec(module)
    if spec is None or spec.origin is None:
        return None
    beside = os.listdir(Path(spec.origin).parent.parent)
    metadata = sorted(name for name in beside if module in name.lower() and name.endswith("-info"))
    return metadata or os.stat(spec.origin).st_mtime_ns


class Cache:
    """With no folder, it keeps nothing."""

    def __init__(self, folder: Path | None, *, is_large: bool = False) -> None:
        self._folder, self._is_large = folder, is_large

    def for_large_entries(self) -> "Cache":
        """A store beside this one. In a usual shard, a few small entries would push a large one out."""
        return Cache(self._folder, is_large=True)

    @property
    def enabled(self) -> bool:
        return self._folder is not None

    def get(self, key: object) -> Any:
        """The value that this checker stored under this key, or None. Both are JSON data."""
        if self._folder is None:
            return None
        path = self._entry(self._folder, key)
        try:
            checksum, _, body = path.read_bytes().partition(b"\n")
        except OSError:
            return None
        if checksum != _checksum(path, body):
            return None
        with suppress(OSError):
            os.utime(path)  # the entries that were used longest ago go first
        return json.loads(body)

    def put(self, key: object, value: object) -> None:
        if self._folder is None:
            return
        path, body = self._entry(self._folder, key), json.dumps(value).encode()
        draft = path.with_suffix(f".{os.urandom(8).hex()}")
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.parent.mkdir(exist_ok=True)
            _trim(path.parent, (LARGE_SHARD_BYTES if self._is_large else SHARD_BYTES) - len(body))
            draft.write_bytes(_checksum(path, body) + b"\n" + body)
            draft.replace(path)

    def _entry(self, folder: Path, key: object) -> Path:
        name = content_hash(json.dumps([checker_fingerprint(), key], sort_keys=True))
        return folder / (f"large-{name[0]}" if self._is_large else f"shard-{name[:2]}") / name


def _checksum(path: Path, body: bytes) -> bytes:
    return sha256(path.name.encode() + body).hexdigest().encode()


def _trim(shard: Path, room: int) -> None:
    with suppress(OSError):  # another run may be trimming it too
        with os.scandir(shard) as listing:
            entries = [(each.stat(), each.path) for each in listing]
        for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime_ns):
            room -= max(status.st_size, BLOCK_BYTES)
            if room < 0:
                os.unlink(path)
