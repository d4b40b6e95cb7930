"""Expanding the author's macros and following `\\input`, so that only LaTeX's own commands are left."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from stabcheck.errors import InputError, Span
from stabcheck.latex import limits
from stabcheck.latex.files import TexSource, read_tex
from stabcheck.latex.tex.conditionals import Conditionals
from stabcheck.latex.tex.inputs import Inputs
from stabcheck.latex.tex.macros import DEFINERS, Definitions, Macro, constant
from stabcheck.latex.tex.stream import Stream
from stabcheck.latex.tex.tokens import DISPLAYS, Branch, Token, is_within, spelt, tokenize

# Styles redefine these to change how they look. What they mean stays the same.
_STRUCTURAL = frozenset(
    {"begin", "end", *"[](){}\\", "par", "item", "left", "right", "frac", "sqrt", "tag"}
    | {"label", "ref", "eqref", "cref", "Cref", "autoref", "cite", "chapter", "section", "subsection"}
    | {"newtheorem", "input", "include", "usepackage", "maketitle", "string", *DEFINERS}
)
_DISPLAYED = {*DISPLAYS, "split", "aligned", "cases", "array"}
_GROUPING = {"begingroup": "{", "endgroup": "}"}
_ENDING_READ_BY = {
    **dict.fromkeys(["input", "include", "subfile", "import", "subimport"], ".tex"),
    **dict.fromkeys(["usepackage", "RequirePackage"], ".sty"),
    **dict.fromkeys(["documentclass", "LoadClass"], ".cls"),
}


class Expander:
    """The macros of one paper, as far as it has been read."""

    def __init__(self, inputs: Inputs) -> None:
        self.macros: Definitions = {}
        self.problems: dict[Span | None, InputError] = {}
        self.lost: list[InputError] = []  # those of the problems that left out a part of the text
        self._inputs = inputs
        self._stream = Stream()
        self._conditionals = Conditionals(self._stream, self.macros)
        self._root: TexSource | None = None
        self._open: list[TexSource] = []
        self._packages: set[str] = set()
        self._hidden: list[Definitions] = []  # what each open group of the document has redefined
        self._added: Counter[tuple[str, int]] = Counter()  # by each call that stands in a file
        self._work = 0
        self._runaways: dict[str, str] = {}  # macro → why it is no longer expanded
        self._defined_in: dict[str, Branch] = {}
        self._contested: set[str] = set()  # macros that mean something else outside that branch
        self._actions: dict[str, Callable[[Token], None]] = {
            **dict.fromkeys(DEFINERS, self._define),
            **dict.fromkeys(_ENDING_READ_BY, self._input),
            **dict.fromkeys(["begin", "end"], self._environment),
            "let": self._let,
            "csname": self._csname,
            "expandafter": self._expand_after,
            "endinput": lambda _: self._stream.end_file(),
            "gls": self._glossary,
        }
        for _ in self.read(read_tex(Path(__file__).with_name("packages.sty"), "packages.sty")):
            pass
        self._root = None
        self._defaults = dict(self.macros)

    def read(self, source: TexSource) -> Iterator[Token]:
        """A chapter that is read after its root looks for files beside that root too."""
        self._open, self._hidden = [source], []
        self._root = self._root or source
        yield from self.expanded(tokenize(source))
        for opening in self._stream.unclosed:
            self._report(InputError("this `{` is never closed", opening.span))
        for opening in self._conditionals.unclosed:
            self._report(InputError(f"this `\\{opening.text}` has no `\\fi`", opening.span), is_loss=True)

    def expanded(self, tokens: Iterable[Token]) -> Iterator[Token]:
        stream = self._stream
        stream.start(tokens)
        while token := stream.take_anywhere():
            if token.kind == "macro":
                self._expand(token)
                continue
            kind = _GROUPING.get(token.text) if token.kind == "command" else token.kind
            if kind == "begin" or (kind == "{" and self._hidden):
                self._hidden.append({})
            elif kind in ("end", "}") and len(self._hidden) > 1:
                self.macros.update(self._hidden.pop())
            branch = self._conditionals.branch
            yield token._replace(branch=branch) if branch else token

    def aside(self, tokens: Iterable[Token]) -> list[Token]:
        """Expand a formula of an annotation with the macros in force, and keep the place in the paper."""
        saved = self._stream.save()
        try:
            return list(self.expanded(tokens))
        finally:
            self._stream.restore(saved)

    def _expand(self, token: Token) -> None:
        """Replace one macro, or else put it back as a command."""
        if macro := self.macros.get(token.text):
            self._call(token, macro)
        elif action := self._actions.get(token.text):
            action(token)
        elif not self._conditionals.handles(token):
            self._stream.push([token.like("command", token.text)])

    def _call(self, call: Token, macro: Macro) -> None:
        stream = self._stream
        stream.last = call
        arguments = macro.arguments(call, stream)
        end = max(call.end, stream.last.end) if stream.last.source is call.source else call.end
        size = sum(len(arguments[part]) if isinstance(part, int) else 1 for part in macro.body)
        if why := self._excess(call, size, sum(map(len, arguments))):
            if (
                "@" not in call.text + why
            ):  # the insides of a style may need more of TeX than is followed here
                self._report(InputError(why, call.span))
            stream.push([call.like("fault", why)])
        else:
            stream.push(macro.replacement(call, end, arguments))
            if call.text in self._contested and not self._is_in_force(call.text):
                why = f"what `\\{call.text}` means depends on a conditional that the text does not decide"
                stream.push([call.like("fault", why)])

    def _is_in_force(self, name: str) -> bool:
        """Is the latest definition made whenever TeX comes to this place?"""
        return is_within(self._conditionals.branch, self._defined_in.get(name, ()))

    def _excess(self, call: Token, size: int, taken: int) -> str:
        """Count a replacement against the limits, and say which one it breaks."""
        site = call.source.file, call.start
        if not call.depth and call.text in self._runaways:
            return self._runaways[call.text]
        # Arguments that are only passed on add nothing, unless the call itself is being repeated.
        self._added[site] += size if site in self._added and not call.depth else max(size - taken, 1)
        if call.depth > limits.MACRO_DEPTH:
            why = f"`\\{call.text}` calls itself, or goes through more than {limits.MACRO_DEPTH} macros"
        elif self._added[site] > limits.TOKENS_OF_A_CALL:
            why = f"this macro expands to more than {limits.TOKENS_OF_A_CALL:,} tokens"
        elif self._work + size > limits.TOKENS_OF_ALL_CALLS:
            return f"the macros of this paper expand to more than {limits.TOKENS_OF_ALL_CALLS:,} tokens"
        else:
            self._work += size + 1
            return ""
        written = next(tokenize(call.source, call.start, call.end), call)
        if not self.macros.get(written.text, constant([])).parameters:
            self._runaways.setdefault(written.text, why)
        return why

    def _report(self, error: InputError, is_loss: bool = False) -> None:
        place = error.span and error.span._replace(end_line=0, end_column=0)
        if place not in self.problems and (is_loss or not place or not place.file.endswith((".sty", ".cls"))):
            self.problems[place] = error
            self.lost += [error] if is_loss else []

    # Definitions

    def _define(self, command: Token) -> None:
        for name, macro in DEFINERS[command.text](command, self._stream).items():
            macro, earlier = self._without_annotations(macro), self.macros.get(name)
            if (
                command.text.lower().startswith("provide")
                and earlier
                and earlier is not self._defaults.get(name)
            ):
                continue
            if command.text in ("edef", "xdef"):
                macro = macro._replace(body=[each for part in macro.body for each in self._value(part)])
            self._set(name, macro, is_global=command.text in ("gdef", "xdef"))

    def _without_annotations(self, macro: Macro) -> Macro:
        """TeX drops a comment as it reads the definition, so no call repeats it."""
        notes = [each for each in macro.body if isinstance(each, Token) and each.kind == "annotation"]
        for note in notes:
            message = "an annotation in the definition of a macro is not read"
            self._report(InputError(message, note.span, "move it to where the macro is used"), is_loss=True)
        return macro._replace(body=[each for each in macro.body if each not in notes]) if notes else macro

    def _value(self, part: Token | int) -> Iterable[Token | int]:
        """`\\edef` takes a macro without parameters as it is now."""
        macro = self.macros.get(part.text) if isinstance(part, Token) and part.kind == "macro" else None
        if macro is None or macro.parameters or self._work > limits.TOKENS_OF_ALL_CALLS:
            return [part]
        self._work += len(macro.body)
        return macro.body

    def _set(self, name: str, macro: Macro, is_global: bool = False) -> None:
        if name in _STRUCTURAL or name.removeprefix("begin ").removeprefix("end ").rstrip("*") in _DISPLAYED:
            return
        if name in self.macros and self._hidden and not is_global:
            self._hidden[-1].setdefault(name, self.macros[name])
        self._note_branch(name, macro)
        self.macros[name] = macro
        self._runaways.pop(name, None)

    def _note_branch(self, name: str, macro: Macro) -> None:
        branch, earlier = self._conditionals.branch, self.macros.get(name)
        if not branch:
            self._contested.discard(name)
        elif earlier and earlier is not self._defaults.get(name) and earlier.spelling != macro.spelling:
            self._contested.add(name)
        self._defined_in[name] = branch

    def _let(self, _: Token) -> None:
        name = self._stream.take()
        self._stream.skips("=")
        if name and name.kind == "macro" and (meaning := self._stream.take()):
            is_own = meaning.kind == "macro" and meaning.text not in self._actions
            frozen = meaning.like("command", meaning.text) if is_own and meaning.text[:2] != "if" else meaning
            self._set(name.text, (is_own and self.macros.get(meaning.text)) or constant([frozen]))

    def _csname(self, command: Token) -> None:
        name = self._plain(self._stream.until([command.like("macro", "endcsname")]))
        self._stream.push([command.like("macro", name.replace(" ", ""))])

    def _plain(self, tokens: Iterable[Token]) -> str:
        """A name or a path, in which macros without parameters may stand."""
        return spelt(each for token in tokens for each in self._value(token) if isinstance(each, Token))

    def _expand_after(self, _: Token) -> None:
        held = [self._stream.take()]
        while (following := self._stream.take()) and following[:2] == ("macro", "expandafter"):
            held.append(self._stream.take())
        if following and following.kind == "macro":
            self._expand(following)
        elif following:
            self._stream.push([following])
        self._stream.push([each for each in held if each])

    def _glossary(self, command: Token) -> None:
        stream = self._stream
        if not stream.skips("+"):
            stream.skips("*")
        stream.optional()
        entry = f"gls {spelt(stream.argument())}"
        stream.push(stream.optional() or [])
        stream.push(
            [command.like("macro", entry) if entry in self.macros else command.like("command", "gls")]
        )

    def _environment(self, command: Token) -> None:
        """The author's code for an environment is read inside it."""
        name = self._plain(self._stream.argument())
        if command.text == "end":
            self._stream.push([command.like("end", name)])
        if macro := self.macros.get(f"{command.text} {name}"):
            self._call(command, macro)
        if command.text == "begin":
            self._stream.push([command.like("begin", name)])

    # Files

    def _input(self, command: Token) -> None:
        stream, ending = self._stream, _ENDING_READ_BY[command.text]
        stream.optional()
        folder = self._plain(stream.argument()) if command.text.endswith("import") else ""
        names = self._file_name()
        del self._open[stream.depth + 1 :]
        folders = [os.path.dirname(each.file) for each in (self._root, *reversed(self._open)) if each]
        found: list[TexSource] = []
        for name in [names] if ending == ".tex" else names.split(","):
            try:
                found += self._follow(os.path.join(folder, name.strip()), ending, folders, command.span)
            except InputError as error:
                is_figure = os.path.splitext(name)[1] not in ("", ".tex")
                self._report(error, is_loss=bool(self._hidden) and not is_figure)
        for source in reversed(found):
            self._open.append(source)
            stream.enter(tokenize(source))

    def _file_name(self) -> str:
        """In braces, or up to the next space as plain TeX has it."""
        stream = self._stream
        tokens = stream.argument()
        if tokens and stream.last is tokens[0]:
            while (token := stream.peek()) and token.kind == "char" and not token.spaced:
                tokens += stream.argument()
        return self._plain(tokens).strip('"')

    def _follow(self, name: str, ending: str, folders: list[str], span: Span) -> list[TexSource]:
        file = self._inputs.find(name, ending, folders, span)
        if ending != ".tex":
            if file is None or file in self._packages:
                return []
            self._packages.add(file)
        elif file is None:
            raise InputError(f"there is no TeX file `{name}`, so nothing is read from it", span)
        source = self._inputs.read(file, span)
        if source in self._open:
            circle = [each.file for each in self._open[self._open.index(source) :]]
            raise InputError(f"files are read in a circle: {' → '.join([*circle, file])}", span)
        if len(self._open) > limits.INPUT_DEPTH:
            raise InputError(f"files read one another more than {limits.INPUT_DEPTH} deep", span)
        return [source]
