from pathlib import Path

import pytest

PAPERS = {
    "bare": r"\documentclass{article}",
    "with theorems": (
        r"\documentclass[twocolumn]{article}\usepackage{amsmath,amssymb,amsthm}\usepackage{hyperref}"
        r"\newtheorem{theorem}{Theorem}[section]\newtheorem{lemma}[theorem]{Lemma}"
    ),
    "ams": r"\documentclass{amsart}",
}


@pytest.mark.parametrize("name", ["sample", "hostile", "forms", "paper"])
def test_an_appendix_compiles_by_itself(name, pdflatex, request):
    text = request.getfixturevalue(name)[".tex"]
    Path("appendix.tex").write_text(text, encoding="ascii")
    assert "Missing character" not in pdflatex("appendix.tex")


@pytest.mark.parametrize("preamble", PAPERS.values(), ids=PAPERS)
def test_appendices_can_be_input_into_a_paper_that_goes_on(preamble, sample, hostile, forms, pdflatex):
    Path("one.tex").write_text(sample[".tex"])
    Path("two.tex").write_text(hostile[".tex"])
    Path("three.tex").write_text(forms[".tex"])
    body = r"Text.\appendix\input{one}\input{two}\input{three}\ref{stab:theorem-small}\typeout{THE END}"
    Path("paper.tex").write_text(rf"{preamble}\begin{{document}}{body}\end{{document}}")
    assert "THE END" in pdflatex("paper.tex")


def test_any_character_may_stand_in_a_title_or_a_name(checked, pdflatex):
    codes = [*range(32, 0x500), *range(0x1E00, 0x2300), *range(0x1D400, 0x1D800, 7)]
    characters = [each for each in map(chr, codes) if each.isprintable() and each != '"']
    name = "x" + "".join(each for each in characters if each.isalpha() and each not in "ʹʼ")
    report = checked(f'theorem t "{"".join(characters)}" given {name}: Real claim {name} <= {name}')
    assert not report.run.errors
    Path("appendix.tex").write_text(report[".tex"], encoding="ascii")
    assert "Missing character" not in pdflatex("appendix.tex")


def test_a_report_of_bad_input_compiles(checked, pdflatex):
    Path("appendix.tex").write_text(checked(r"theorem t claim \frac{1}{2}")[".tex"])
    pdflatex("appendix.tex")


def test_both_spellings_of_a_letter_are_typeset_apart(checked):
    report = checked("theorem t given 𝜖, ε, 𝜙, φ: Real claim 𝜖 + ε + 𝜙 + φ = φ + 𝜙 + ε + 𝜖")[".tex"]
    assert all(rf"\{name} " in report for name in ("epsilon", "varepsilon", "phi", "varphi"))
