"""Between the checker's files and code points, and the editor's URIs and code units."""

import re
from collections.abc import Mapping
from contextlib import suppress
from difflib import SequenceMatcher
from hashlib import sha256
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path
from pygls.workspace import Workspace

from stabcheck.editor.survey import Point
from stabcheck.elaborate.layout import ENDING, locate
from stabcheck.errors import Span

_BYTE_ORDER_MARK = "\ufeff"


def path_of(uri: str) -> Path:
    """A buffer that has no file is taken to lie in the server's folder."""
    return locate(to_fs_path(uri) or f"unsaved-{sha256(uri.encode()).hexdigest()[:8]}{ENDING}").path


class Positions:
    """For the texts as they were checked. `sources` are the editor's, and `texts` all that were read."""

    def __init__(self, workspace: Workspace, sources: Mapping[Path, str], texts: Mapping[str, str]) -> None:
        self._codec = workspace.position_codec
        self._uris = {str(path_of(each.uri)): each.uri for each in workspace.text_documents.values()}
        self._texts = {**texts, **{str(path): text for path, text in sources.items()}}
        self._split: dict[str, list[str]] = {}

    def uri(self, file: str) -> str:
        """An open file keeps the editor's own spelling, links included."""
        return self._uris.get(file) or Path(file).as_uri()

    def range(self, span: Span) -> types.Range:
        return types.Range(
            self._position(span.file, span.line, span.column),
            self._position(span.file, span.end_line, span.end_column),
        )

    def location(self, span: Span) -> types.Location:
        return types.Location(self.uri(span.file), self.range(span))

    def point(self, uri: str, position: types.Position) -> Point:
        file = str(path_of(uri))
        found = self._codec.position_from_client_units(self._lines(file), position)
        return Point(file, found.line + 1, found.character + 1 - self._uncounted(file, found.line + 1))

    def unchanged_lines(self, file: str, other: "Positions") -> dict[int, int]:
        """The number of each line that the other text of the file has too → its number there."""
        blocks = SequenceMatcher(None, self._lines(file), other._lines(file)).get_matching_blocks()
        return {here + k: there + k for here, there, size in blocks for k in range(1, size + 1)}

    def _position(self, file: str, line: int, column: int) -> types.Position:
        position = types.Position(line - 1, column - 1 + self._uncounted(file, line))
        return self._codec.position_to_client_units(self._lines(file), position)

    def _uncounted(self, file: str, line: int) -> int:
        return int(line == 1 and self._lines(file)[0].startswith(_BYTE_ORDER_MARK))

    def _lines(self, file: str) -> list[str]:
        if file not in self._split:
            text = self._texts.get(file)
            if text is None:  # the checker refused to read it
                with suppress(OSError):
                    text = Path(file).read_text(encoding="utf-8-sig", errors="replace")
            # Not `splitlines`, which also breaks at characters that the protocol does not.
            self._split[file] = re.split(r"\r\n|\r|\n", text or "")
        return self._split[file]
