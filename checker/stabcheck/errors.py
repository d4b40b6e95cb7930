"""The root exception, and the error for input that cannot be read."""

from typing import NamedTuple


class Span(NamedTuple):
    """A stretch of a file. Lines and columns start at 1, and the end column is excluded."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int

    def holds(self, file: str, line: int, column: int) -> bool:
        start, end = (self.line, self.column), (self.end_line, self.end_column)
        return file == self.file and start <= (line, column) < end


class StabcheckError(Exception):
    """Every error that stabcheck raises on purpose."""


class InputError(StabcheckError):
    """Bad input, with its place, its cause and perhaps a way to mend it."""

    def __init__(self, message: str, span: Span | None = None, hint: str = "") -> None:
        super().__init__(message, span, hint)
        self.message = message
        self.span = span
        self.hint = hint

    def __str__(self) -> str:
        place = f"{self.span.file}:{self.span.line}:{self.span.column}: " if self.span else ""
        return place + self.message + (f" ({self.hint})" if self.hint else "")
