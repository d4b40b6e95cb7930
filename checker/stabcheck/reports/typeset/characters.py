"""Any text as ASCII that pdflatex takes with no package, and with only the fonts of plain LaTeX."""

import unicodedata

_GREEK_NAMES = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon "
    "varphi chi psi omega vartheta varrho varsigma Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
GREEK = dict(zip("αβγδεζηθικλμνξπρστυφχψωϑϱςΓΔΘΛΞΠΣΥΦΨΩ", _GREEK_NAMES.split(), strict=True))

# Greek capitals that are drawn like Latin ones have no command of their own.
_LATIN_SHAPES = dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))

_COMMANDS = {
    "≤": "le", "≥": "ge", "≠": "ne", "≈": "approx", "∼": "sim", "∈": "in", "∉": "notin", "⊂": "subset",
    "⊆": "subseteq", "∪": "cup", "∩": "cap", "∖": "setminus", "×": "times", "·": "cdot", "⋅": "cdot",
    "±": "pm", "∘": "circ", "∗": "ast", "→": "to", "←": "leftarrow", "↦": "mapsto", "⇒": "Rightarrow",
    "⟹": "Longrightarrow", "⟺": "Longleftrightarrow", "⇔": "Leftrightarrow", "∀": "forall", "∃": "exists",
    "¬": "neg", "∧": "wedge", "∨": "vee", "∑": "sum", "∏": "prod", "∫": "int", "∇": "nabla", "∂": "partial",
    "∞": "infty", "√": "surd", "ℓ": "ell", "…": "ldots", "′": "prime", "⟨": "langle", "⟩": "rangle",
    "⌊": "lfloor", "⌋": "rfloor", "⌈": "lceil", "⌉": "rceil", "µ": "mu", "ϵ": "epsilon", "ϕ": "phi",
    "§": "mathsection", "•": "bullet", "≪": "ll", "≲": "lesssim", "≳": "gtrsim", "⊗": "otimes", "∣": "mid",
    "𝜖": "epsilon", "𝜙": "phi",
}  # fmt: skip

# What is written in math mode.
SYMBOLS = (
    {character: f"\\{name} " for character, name in (GREEK | _COMMANDS).items()}
    | {character: rf"\mathrm{{{shape}}}" for character, shape in _LATIN_SHAPES.items()}
    | {character: rf"\mathbb{{{shape}}}" for character, shape in zip("ℝℕℤℚ𝔼ℙ", "RNZQEP", strict=True)}
    | {"−": "-", "‖": r"\|", "≔": r"\mathrel{:=}", "<": "<", ">": ">", "|": "|", "{": r"\{", "}": r"\}"}
    | {"𝟏": r"\mathbf{1}"}
)

_TEXT = (
    {character: rf"\{character}" for character in "#%&"}
    | {character: rf"\texttt{{\upshape\char{ord(character)}}}" for character in '\\^~$"'}
    | {character: f"{{{character}}}" for character in "[]*`-"}
    | {"_": r"\_", "–": "--", "—": "---", "‘": "{`}", "’": "'", "“": "{``}", "”": "''"}
    | {"ß": r"\ss{}", "æ": r"\ae{}", "Æ": r"\AE{}", "œ": r"\oe{}", "Œ": r"\OE{}", "ø": r"\o{}", "Ø": r"\O{}"}
    | {"ł": r"\l{}", "Ł": r"\L{}", "ı": r"\i{}"}
)
_TEXT_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327",
        "`'^~=u.\"rHvdc",
        strict=True,
    )
)
_MATH_ACCENTS = {
    "\u0302": "hat", "\u0303": "tilde", "\u0304": "bar", "\u0305": "bar", "\u0307": "dot", "\u0308": "ddot",
    "\u0301": "acute", "\u0300": "grave", "\u030c": "check", "\u20d7": "vec",
}  # fmt: skip
_LETTERS_A_LINE = 400


def clusters(text: str) -> list[str]:
    """Each character with the accents that follow it."""
    found: list[str] = []
    for character in text:
        if found and unicodedata.category(character) in ("Mn", "Mc"):
            found[-1] += character
        else:
            found.append(character)
    return found


def tex_text(text: str) -> str:
    """For text mode. What the fonts lack is shown by its code point, and is never dropped."""
    written = [*map(_in_text, clusters(text))]
    # TeX reads a line into a buffer of fixed size.
    lines = ("".join(written[k : k + _LETTERS_A_LINE]) for k in range(0, len(written), _LETTERS_A_LINE))
    return "%\n{}".join(lines)


def tex_letter(cluster: str) -> str | None:
    """For math mode, if it can be written there."""
    if cluster in SYMBOLS:
        return SYMBOLS[cluster]
    base, *marks = list(unicodedata.normalize("NFD", cluster))
    code = base if base.isascii() and base.isalpha() else SYMBOLS.get(base) or _script_capital(base)
    if code is None or len(marks) > 2 or not all(mark in _MATH_ACCENTS for mark in marks):
        return None
    for mark in marks:
        code = rf"\{_MATH_ACCENTS[mark]}{{{code}}}"
    return code


def _script_capital(character: str) -> str | None:
    name = unicodedata.name(character, "")
    return rf"\mathcal{{{name[-1]}}}" if name[:-1].endswith("SCRIPT CAPITAL ") else None


def _in_text(cluster: str) -> str:
    if cluster in _TEXT:
        return _TEXT[cluster]
    if cluster.isspace():
        return " "
    if cluster.isascii() and cluster.isprintable() and cluster not in SYMBOLS:
        return cluster
    base, *marks = list(unicodedata.normalize("NFD", cluster))
    if base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in _TEXT_ACCENTS:
        return rf"\{_TEXT_ACCENTS[marks[0]]}{{{base}}}"
    if code := tex_letter(cluster):
        return rf"\ensuremath{{{code}}}"
    kind, plain = unicodedata.decomposition(cluster[0]), unicodedata.normalize("NFKC", cluster)
    if kind.startswith(("<super>", "<sub>")):
        return rf"\text{'super' if 'super' in kind else 'sub'}script{{{tex_text(plain)}}}"
    return "".join(rf"{{\scriptsize[U+{ord(each):04X}]}}\hskip0pt{{}}" for each in cluster)
