"""Macros, conditionals and files are followed as TeX would, and places survive."""

import pytest

SQUARE = "(a + b)^2 >= 0"


@pytest.mark.parametrize(
    ("preamble", "formula"),
    [
        (r"\newcommand{\sq}[1]{(#1)^2}", r"\sq{a + b}"),
        (r"\newcommand*\sq[2][2]{(#2)^#1}", r"\sq{a + b}"),
        (r"\newcommand{\pow}[2][3]{(#2)^#1}", r"\pow[2]{a + b}"),
        (r"\def\sq#1#2{(#1 + #2)^2}", r"\sq ab"),
        (r"\def\sq<#1|#2>{(#1 + #2)^2}", r"\sq<a|b>"),
        (r"\def\one{a}\let\first\one\def\one{b}", r"(\first + \one)^2"),
        (r"\def\s{a}\edef\s{\s + b}", r"(\s)^2"),
        (r"\DeclarePairedDelimiter{\paren}{(}{)}", r"\paren*{a + b}^2"),
        (r"\DeclarePairedDelimiter{\paren}{(}{)}", r"\paren[\big]{a + b}^2"),
        (r"\DeclarePairedDelimiterX{\both}[2]{(}{)}{#1 + #2}", r"\both{a}{b}^2"),
        (r"\NewDocumentCommand{\sq}{s o m}{(#3)^{\IfValueTF{#2}{#2}{2}}}", r"\sq*{a + b}"),
        (r"\newcommand{\sq}[2][]{(#2)^{\ifthenelse{\isempty{#1}}{2}{#1}}}", r"\sq{a + b}"),
        (r"\newcommand{\s}{a + b}\providecommand{\s}{c}", r"(\s)^2"),
        (r"\newcommand{\s}{c}\renewcommand{\s}{a + b}", r"(\s)^2"),
        (r"\newcommand{\make}[1]{\newcommand{#1}[1]{(##1)^2}}\make{\sq}", r"\sq{a + b}"),
        (r"\makeatletter\def\s@q#1{(#1)^2}\def\sq{\@ifstar{\s@q}{}}\makeatother", r"\sq*{a + b}"),
        (r"\newif\iflong\longtrue\iflong\def\s{a}\else\def\s{c}\fi", r"(\s + b)^2"),
        (r"\newglossaryentry{first}{name={$a$}, description={a number}}", r"(\gls{first} + b)^2"),
        (
            r"\def\each#1{\ifx\each#1\else\expandafter\def\csname the#1\endcsname{#1}\expandafter\each\fi}"
            r"\each ab\each",
            r"(\thea + \theb)^2",
        ),
    ],
)
def test_a_macro_is_expanded(readings, preamble, formula):
    assert readings(rf"{preamble}\[ {formula} \ge 0 \]") == [SQUARE]


@pytest.mark.parametrize(
    "text",
    [
        r"$$ F \ge 0 $$",
        r"\begin{equation*} F \ge 0 \end{equation*}",
        r"\begin{alignat}{2} F &\ge 0 \end{alignat}",
        r"\begin{eqnarray} F & \ge & 0 \end{eqnarray}",
        r"\begin{multline} (a + \\ b)^2 \ge 0 \end{multline}",
        r"\[ \begin{aligned} F &\ge 0 \end{aligned} \]",
        r"\def\be{\begin{equation}}\def\ee{\end{equation}} \be F \ge 0 \ee",
        r"\newcommand{\show}[1]{\begin{align}#1\end{align}} \show{F &\ge 0}",
        r"\newenvironment{shown}{\begin{equation}}{\end{equation}} \begin{shown} F \ge 0 \end{shown}",
        r"\renewenvironment{equation}{\numbered\old}{\oldend} \begin{equation} F \ge 0 \end{equation}",
        r"Both $x$$y$ are inline, and \(x = 1\) too. \[ F \ge 0 \]",
    ],
)
def test_a_display_is_found(readings, text):
    assert readings(text.replace("F", "(a + b)^2")) == [SQUARE]


@pytest.mark.parametrize(
    "text",
    [
        r"% \[ 1 = 2 \]" + "\n",
        r"\begin{verbatim} % \[ 1 = 2 \] \end{verbatim}",
        r"\begin{comment} \[ 1 = 2 \] \end{comment}",
        r"\excludecomment{draft} \begin{draft} \[ 1 = 2 \] \end{draft}",
        r"\verb|$$ 1 = 2 %| \url{a%20$}",
        r"\iffalse \ifnum 1 = 1 \fi \[ 1 = 2 \] \fi",
        r"\iftrue \else \[ 1 = 2 \] \fi",
        r"\newif\ifdraft \ifdraft \[ 1 = 2 \] \fi",
        r"\newcommand{\hide}[1]{} \hide{\[ 1 = 2 \]}",
    ],
)
def test_what_is_not_typeset_is_not_mathematics(readings, text):
    assert readings(text + r"\[ (a + b)^2 \ge 0 \]") == [SQUARE]


def test_nothing_after_the_end_of_the_document_is_read(readings):
    assert readings(r"\begin{document}\[ 1 < 2 \]\end{document}\[ 1 = 2 \]") == ["1 < 2"]


def test_a_redefinition_ends_with_its_group(readings):
    text = r"\def\c{1}\begin{document}{\def\c{2}\[ \c > 0 \]} \[ \c > 0 \]\end{document}"
    assert readings(text) == ["2 > 0", "1 > 0"]


def test_a_conditional_that_cannot_be_decided_leaves_its_formula_unread(readings):
    assert readings(r"\[ x = \ifnum\value{page}>1 a\else b\fi \]")[0].startswith("unread")


def test_a_link_stands_at_its_sign_or_at_the_macro_that_prints_it(read):
    text = "\\def\\atmost#1{\\le #1}\\def\\all#1{\\[#1\\]}\n\\all{a\n  = b\n \\atmost{c}}"
    assert [link.span[1:] for link in read(text).links] == [(3, 3, 3, 4), (4, 2, 4, 12)]


def test_inputs_and_own_styles_are_followed(read):
    files = {
        "own.sty": r"\def\s@{a}\newcommand{\s}{\s@}",
        "parts/one.tex": "\n" + r"\[ \s = 1 \] \input{parts/two} \input three",
        "parts/two.tex": r"\[ \s = 2 \]\endinput\[ \s = 0 \]",
        "parts/three.tex": r"\input{../last.tex}",
        "last.tex": r"\[ \s = 3 \]",
    }
    paper = read(r"\usepackage[final]{amsmath,own}\include{parts/one}", files)
    assert [(*link.span[:2], link.reading) for link in paper.links] == [
        ("parts/one.tex", 2, "a = 1"),
        ("parts/two.tex", 1, "a = 2"),
        ("last.tex", 1, "a = 3"),
    ]
    assert not paper.warnings
    assert "amsmath.sty" in paper.missing


@pytest.mark.parametrize(
    ("directive", "root"), [("% !TEX root = book/main.tex\n", None), ("", "book/main.tex")]
)
def test_a_chapter_takes_its_macros_from_the_root(read, directive, root):
    files = {"book/main.tex": r"\input{macros}\begin{document}\[ 1 = 2 \]", "book/macros.tex": r"\def\s{a}"}
    assert [link.reading for link in read(directive + r"\[ \s = 1 \]", files, root=root).links] == ["a = 1"]


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace(" ", "\t"),
        lambda text: text.replace(" ", "\u00a0"),
        lambda text: text.replace(r"\le", "≤").replace(r"\eta", "η").replace("-", "−").replace("^2", "²"),
    ],
)
def test_how_the_text_is_stored_makes_no_difference(read, change):
    text = "% stab: given η: Real\n\\begin{lemma}\n\\[ -\\eta^2 \\le 0 \\]\n\\end{lemma}\n"
    (link,) = read(change(text)).links
    assert (link.span.line, link.reading, link.theorem) == (3, "-η^2 <= 0", "lemma_at_line_2")


def test_a_redefinition_ends_at_endgroup(readings):
    inside = r"\begingroup \renewcommand{\step}{1} \[ x = \step \] \endgroup"
    text = rf"\newcommand{{\step}}{{2}} \begin{{document}} {inside} \[ y = \step \] \end{{document}}"
    assert readings(text) == ["x = 1", "y = 2"]
