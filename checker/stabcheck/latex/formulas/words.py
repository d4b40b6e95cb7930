"""The words that formulas use: the names of standard functions, and the prose between formulas."""

import re

EXTREMES = frozenset(["max", "min", "sup", "inf"])
# Each may stand before its argument with no brackets.
ELEMENTARY = frozenset(["log", "ln", "lg", "exp", "sqrt", "sinh", "cosh", "tanh"])
# The language has none of these. With no annotation each is read as a function of which nothing is known.
SPECIAL = frozenset(
    {"sin", "cos", "tan", "cot", "arcsin", "arccos", "arctan", "erf", "erfc", "sign", "sgn", "deg", "gcd"}
)
OF_MATRICES = frozenset(["det", "tr", "Tr", "trace", "rank", "diag", "ker", "dim", "span"])
FUNCTIONS = ELEMENTARY | SPECIAL | OF_MATRICES
LIMITS = frozenset(["lim", "limsup", "liminf", "argmin", "argmax", "arginf", "argsup"])
RATES = frozenset(["O", "o", "Õ", "Ω", "Ω\u0303", "Θ", "Θ\u0303"])
STANDARD = EXTREMES | FUNCTIONS | LIMITS | {"Pr", "Prob", "Var", "KL", "kl", "TV"}

OTHERWISE = frozenset(["otherwise", "else", "o.w", "o/w"])
JOINTS = {"or": "or", "implies": "=>", "iff": "<=>", "if and only if": "<=>"}
FOR_ALL = re.compile(r"\W*for( (all|any|every|each))?")
JOINING = re.compile(
    r"(and|so|hence|thus|then|where|with|while|but|therefore|i\.e\.|as well as|and (so|hence|thus))\W*"
)
CONDITIONAL = re.compile(
    r"\W*(if|when|whenever|provided|assuming|given|unless|as (long|soon) as|on the event)\b.*"
)
RANGING = re.compile(
    r"\W*(for|s\.?t\b|such that|subject to|with .*prob|w\.(h\.)?p\b|as\b|in\b|on\b"
    r"|under($|.* event)|condition(al|ally|ed) on\b).*"
)
IF = re.compile(r"\W*(if|when|whenever|as (long|soon) as|(provided|assuming|given)( that)?)")
SUCH_THAT = re.compile(r"with|where|such that|s\.?t|subject to")
SURELY = re.compile(r"\W*(with probability|w\.p\.) (1|one)\W*")
REASON = re.compile(r"(by|since|because|using|from|see|due to|cf|as|in view of)\b.*")
LOGICAL = re.compile(
    r"\b(not|never|neither|nor|false|fails|only|unless|except|otherwise|else|if|iff|when|whenever"
    r"|some|exists?|probability|up to|eventually|often|i\.o|whp|a\.e|almost (all|every|everywhere)"
    r"|asymptotically|approximately|mod|modulo|impossible|impl(y|ies)|either|or(?!,? equivalently))\b"
)
# What may stand over `=`:
DEFINING = re.compile(r"(def(n|inition)?\.?|Δ|\W+(big)?triangle.*)", re.IGNORECASE)
NOT_PLAINLY = re.compile(r"[dDLP?]|(in )?(law|dist(r|ribution)?\.?)")
_PROSE = frozenset(
    {"and", "or", "if", "for", "with", "where", "when", "whenever", "by", "since", "so", "then", "hence"}
    | {"thus", "otherwise", "else", "as", "because", "using", "therefore", "while", "but", "provided", "s.t"}
    | {"is", "are", "of", "the", "to", "from", "in", "on", "that", "implies", "iff", "almost", "not", "under"}
)
_NAME = re.compile(r"\w+(?:[-. ]\w\w+){0,2}")


def is_word(text: str) -> bool:
    """Could this text be a name?"""
    return bool(_NAME.fullmatch(text)) and _PROSE.isdisjoint(text.lower().split())
