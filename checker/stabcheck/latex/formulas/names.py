"""The name in the language of a symbol with its font, its accents, its marks and its label."""

import unicodedata
from functools import lru_cache

from stabcheck.latex.formulas.atoms import Atom, Row
from stabcheck.latex.formulas.symbols import GREEK

_STYLES = {"bold": "BOLD", "script": "SCRIPT", "blackboard": "DOUBLE-STRUCK", "fraktur": "FRAKTUR"}
_MARKS = {"*": "_star", "+": "_plus", "-": "_minus", "†": "_dagger", "'": ""}
_ACCENTS = {"\u0302": "_hat", "\u0303": "_tilde", "\u0304": "_bar"}
_SPELT = {letter: [name] for name, letter in GREEK.items()} | {"ε": ["epsilon", "eps"], "ℓ": ["ell"]}
_LABELS = {"∞": "inf", "*": "star", "⋆": "star", "+": "plus", "-": "minus", ",": "_", "†": "dagger"}
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@lru_cache(maxsize=4096)
def styled(text: str, font: str) -> str:
    """A letter in its font, as Unicode has it: 𝒟, 𝐰. A word keeps no font."""
    nabla = "∇" * text.startswith("∇")
    letter, *accents = list(unicodedata.normalize("NFD", text.removeprefix("∇")) or " ")
    if font not in _STYLES or any(map(str.isalnum, accents)):
        return text
    *_, case, _, name = ["", "", "", *unicodedata.name(letter, "").split()]
    # A few were encoded before the others, and have shorter names.
    for prefix in ("MATHEMATICAL ", ""):
        try:
            return nabla + unicodedata.lookup(f"{prefix}{_STYLES[font]} {case} {name}") + "".join(accents)
        except KeyError:
            continue
    return text


def unstyled(name: str) -> str:
    plain = (each if each in "ℓ𝜖𝜙₀₁₂₃₄₅₆₇₈₉" else unicodedata.normalize("NFKC", each) for each in name)
    return unicodedata.normalize("NFC", "".join(plain))


def name_of(atom: Atom, label: str = "", stem: str | None = None) -> str:
    """`\\hat w'` is ŵ', `w^*` is w_star, and `L_{\\max}` with its label is L_max."""
    return _name(styled(atom.text, atom.font) if stem is None else stem, label, atom.marks)


@lru_cache(maxsize=4096)
def _name(stem: str, label: str, marks: str) -> str:
    suffix = "".join(_MARKS[mark] for mark in marks) + "'" * marks.count("'")
    return f"{'_' * stem[0].isdigit()}{stem}{'_' * bool(label)}{label}{suffix}"


def spellings(atom: Atom, label: str = "") -> list[str]:
    """The names that a declaration may have given it, the closest first: 𝒟, D; η, eta; ŵ, w_hat; x_0, x0."""
    letter, *rest = list(unicodedata.normalize("NFD", atom.text))
    accents = "".join(_ACCENTS.get(each, each) for each in rest)
    stems = [None, atom.text, letter + accents, *(each + accents for each in _SPELT.get(letter, []))]
    names = [name_of(atom, label, stem) for stem in stems]
    if label.isdigit():
        names += [name_of(atom, "", atom.text + digits) for digits in (label, label.translate(_SUBSCRIPTS))]
    return list(dict.fromkeys(names))


def label_of(script: Row) -> str | None:
    """A script as a part of a name, if it is no more than letters, digits and signs."""
    parts: list[str] = []
    for atom in script:
        if atom.kind == "fence" and atom.text == "()" and atom.is_bare and len(script) == 1:
            return label_of(atom.parts[0])
        below = label_of(atom.below) if atom.below else ""
        if atom.above or atom.parts or below is None:
            return None
        if atom.is_name and "'" not in atom.marks:
            parts.append(name_of(atom, below).replace("∇", "grad"))
        elif atom.kind in ("number", "text"):
            parts.append("".join(each if each.isalpha() or each.isdecimal() else "_" for each in atom.text))
        elif atom.text in _LABELS:
            parts.append(_LABELS[atom.text])
        else:
            return None
    return "".join(parts)


def declared_name(atom: Atom) -> str | None:
    """The name of a symbol all of whose scripts are part of it, as `x_0` and `w^{\\mathrm{opt}}` may be."""
    label = joint_label(atom.below, atom.above)
    return name_of(atom, label) if atom.is_name and label is not None else None


def joint_label(below: Row, above: Row) -> str | None:
    lower, upper = label_of(below), label_of(above)
    if lower is None or upper is None:
        return None
    return "_".join(filter(None, [lower, upper and f"sup_{upper}" if upper[:1].isdigit() else upper]))
