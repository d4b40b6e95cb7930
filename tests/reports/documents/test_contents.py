import hashlib
import re
from copy import deepcopy
from dataclasses import replace
from html import unescape
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from stabcheck.reports.documents import matrix_html, report_text
from stabcheck.reports.targets import ENDINGS
from stabcheck.results import TheoremResult
from stabcheck.runs.requests import Disagreement, Recheck, Request

HERE = Path(__file__).parent
TITLE = re.search(r'"(.*)"', (HERE / "hostile.stab").read_text(encoding="utf-8"))[1]


def text_of(html):
    return " ".join(unescape(re.sub(r"<style.*?</style>|<[^>]*>", "", html, flags=re.DOTALL)).split())


def between(page, start, end):
    return page.partition(start)[2].partition(end)[0]


def article(page, name):
    return between(page, f'<article id="theorem-{name}"', "</article>").partition(">")[2]


def markdown(text):
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text)


def summary(page):
    return text_of(between(page, '<header id="summary">', "</header>"))


@pytest.mark.parametrize("ending", [".html", ".md", ".tex"])
def test_a_report_opens_with_how_many_statements_hold(sample, ending):
    counts = "Of 9 statements, 3 hold (1 with a reservation), 4 fail, 1 is not settled and 1 is cited"
    assert counts in sample[ending] and "1 statement is not as the author expects." in sample[ending]


def test_the_first_screen_links_what_fails_with_its_convention_and_names_what_is_trusted(sample):
    page = sample[".html"]
    assert "The size is small ✗ refuted (expected) under double ✓ proved under single" in summary(page)
    assert "Taken on trust: the cited result growth; stabcheck’s kernel, z3" in summary(page)
    linked = re.findall(r'href="#theorem-(\w+)"', between(page, "Statements that fail", "</ul>"))
    assert linked == ["small", "division", "absurd", "table"]


def test_expected_failures_are_not_called_success(checked):
    opening = summary(checked("theorem t claim 2 < 1 expect refuted")[".html"])
    assert "Of 1 statement, 1 fails. The author marked the failure as expected." in opening


def test_the_overview_has_theorems_and_conventions(sample):
    overview = text_of(between(sample[".html"], 'id="overview"', "</section>"))
    assert "single" in overview and "double" in overview
    assert "The size is small small ✓ proved ✗ refuted (expected)" in overview


def changed(report, ending, name, change):
    """The report, after a change to a copy of one theorem's result."""
    run = deepcopy(report.run)
    change(next(each for each in run.results if each.theorem == name))
    text = report_text(run, ending, report.request)
    return text_of(text) if ending == ".html" else re.sub(r"\\penalty\d+\n", "", text)


@pytest.mark.parametrize("ending", [".html", ".md", ".tex", ".xml"])
@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"satisfiable": None}, "proved,? but no model of the assumptions found"),
        ({"provided": ["x > 777"]}, "(?s)proved if integrable.*777|777.*proved if integrable"),
    ],
)
def test_a_verdict_says_what_qualifies_it(sample, ending, fields, words):
    text = changed(sample, ending, "mean_of_half", lambda result: vars(result).update(fields))
    assert re.search(words, text) and not re.search(words, sample[ending])
    assert ending == ".xml" or "3 hold (2 with a reservation)" in text


@pytest.mark.parametrize("ending", [".html", ".md", ".tex", ".xml"])
def test_a_repair_is_shown_with_what_becomes_of_the_proof(sample, ending):
    repair = {"sentence": "holds with 0 in place of 1", "formula": "x > 0", "rest_goes_through": False}
    text = changed(sample, ending, "wrong", lambda result: setattr(result.steps[0], "repair", repair))
    assert "holds with 0 in place of 1, but the rest of the proof was not shown to go through with it" in text


@pytest.mark.parametrize("ending", [".html", ".md", ".xml"])
def test_an_unproved_step_says_how_hard_it_was_tested(sample, ending):
    fields = {"verdict": "unproved", "counterexample": None, "tested": 2000}
    text = changed(sample, ending, "wrong", lambda result: vars(result.steps[0]).update(fields))
    assert "no counterexample in 2,000 models" in text


@pytest.mark.parametrize("ending", [".html", ".md", ".tex"])
@pytest.mark.parametrize("name", ["mean_monotone", "mean_of_half"])
def test_the_constant_of_a_rate_is_shown(sample, name, ending):
    text = changed(sample, ending, name, lambda result: result.steps[-1].rate_constants.append("C = 777"))
    assert re.search(r"with\W+C ?= ?777", text)


@pytest.mark.parametrize("ending", [".html", ".md", ".tex", ".xml"])
def test_a_counterexample_shows_its_intermediate_values(checked, ending):
    parts = [{"name": "x + 1", "value": "778", "depth": 0}, {"name": "x", "value": "777", "depth": 1}]
    report = checked("theorem t given x: Real claim x + 1 < 0")
    text = changed(report, ending, "t", lambda result: result.counterexample.update(parts=parts))
    assert re.search(r"(?s)x ?\+ ?1\W+778.*x\W+777", text)


def test_a_box_holds_all_that_its_settings_declare_and_assume(checked):
    page = checked("""
        setting base type H given loss: H -> Real, M: Real assume at_most: forall h: H. loss(h) <= M end
        setting middle in base(M := 7) def twice(h: H) := 2loss(h) end
        theorem t in middle given g: H assume loss(g) >= 0 claim twice(g) <= 14
    """)[".html"]
    box = text_of(between(article(page, "t"), 'class="box"', "</dl>")).replace(" ", "")
    expected = [
        "setH",
        "loss:H→ℝ",
        "g∈H",
        "WithM≔7",
        "at_most∀h∈H:loss(h)≤M",
        "loss(g)≥0",
        "Then",
        "twice(h)≔",
    ]
    assert sorted(expected, key=box.index) == expected


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("square_sign", ["Rule 1", "Used atx4"]),
        ("processes", ["space V of dimension d", "a filtration F", "Random w:ℕ→V", "noise∼𝒩(centre,1)"]),
        ("data", ["a non-empty finite set H", "defined if P≪Q", "Draw T∼Dn"]),
    ],
)
def test_every_kind_of_clause_is_shown(forms, name, shown):
    text = text_of(article(forms[".html"], name)).replace(" ", "")
    assert [each for each in shown if each.replace(" ", "") not in text] == []


def test_a_theorem_links_those_that_use_it(sample):
    assert "Used by mean_of_half." in text_of(article(sample[".html"], "mean_monotone"))
    assert "Used by" not in article(sample[".html"], "mean_of_half")


def test_a_citation_is_marked_by_the_heading_and_on_its_step(sample):
    top, _, proof = article(sample[".html"], "grows").partition('class="box"')
    assert "It rests on growth, which is cited and not proved here." in text_of(top)
    assert "by growth § cited" in text_of(proof)


def test_where_only_a_step_is_false_the_top_says_so(sample):
    top, _, proof = article(sample[".html"], "wrong").partition('class="box"')
    said = "Step 1 is refuted. The claim is proved without it"
    assert all(said in text for text in (top, summary(sample[".html"]), sample[".md"], sample[".tex"]))
    assert "The claim follows, and does not need what is false above." in proof


@pytest.mark.parametrize("ending", [".html", ".md", ".tex", ".xml"])
def test_a_report_says_near_its_start_that_stabcheck_wrote_it(sample, ending):
    assert "Written by stabcheck" in sample[ending][:200]


def test_definitions_stand_side_by_side_where_conventions_differ(sample):
    variants = between(article(sample[".html"], "small"), 'class="variants">', "</dd>")
    assert text_of(variants) == "singlesize≔xdoublesize≔2x"


def test_every_step_has_its_verdict_and_says_what_it_used(sample):
    steps = between(article(sample[".html"], "grows"), "<tbody>", "</tbody>")
    assert text_of(steps).count("✓ proved") == 6
    assert "uses (4), (5)" in text_of(steps) and "reduces to" in steps
    assert 'href="#theorem-growth"' in steps


def test_what_is_not_proved_is_not_called_a_theorem(sample):
    wrong = text_of(article(sample[".html"], "wrong"))
    assert wrong.startswith("Claim") and "Step 1 is refuted" in wrong and "not as expected" in wrong
    assert r"\begin{stabclaim}[{A slip}]" in sample[".tex"]


def test_a_counterexample_is_a_table(sample):
    assert 'class="model"' in article(sample[".html"], "table")


def test_cited_results_are_listed_with_what_rests_on_them(sample):
    cited = text_of(between(sample[".html"], "<h3>Cited results", "<h3>"))
    assert "A. Author, Some Book, Lemma 3" in cited and "grows" in cited


def test_axioms_are_told_from_lemmas_and_include_those_under_a_proved_lemma(sample):
    result = replace(sample.run.results[0], axioms=["floor_bounds", "inverse_cancels"])
    run = replace(sample.run, results=[result])
    text = report_text(run, ".md", sample.request)
    assert "**Axioms used:** floor_bounds." in text and "inverse_cancels. This run took them as given" in text
    lemma = TheoremResult("inverse_cancels", "k", "", "prelude.stab", 1, {}, {}, "proved", "proved")
    text = report_text(replace(run, prelude=[replace(lemma, axioms=["inverse"])]), ".md", sample.request)
    assert "**Axioms used:** floor_bounds, inverse." in text and "This run proved each" in text


@pytest.mark.parametrize("ending", [".html", ".md"])
def test_the_hash_is_that_of_the_list_that_sha256sum_prints(sample, ending):
    listed = f"{hashlib.sha256((HERE / 'sample.stab').read_bytes()).hexdigest()}  sample.stab\n"
    assert hashlib.sha256(listed.encode()).hexdigest() in sample[ending]


def test_a_changed_constant_is_shown_with_the_verdict(checked):
    report = checked("theorem t constant c := 1 claim c > 2", constants={"c": 3})
    assert "c = 3" in article(report[".html"], "t") and "--set c=3" in report[".md"]


def test_junit_has_a_case_for_each_theorem_and_convention(sample):
    root = ElementTree.fromstring(sample[".xml"])
    cases = {case.get("name"): case.find("failure") for case in root.iter("testcase")}
    assert int(root.get("tests")) == len(cases) == len(sample.run.results) and root.get("failures") == "1"
    assert cases["small[double]"] is None and "refuted: x > 1" in cases["wrong"].text


def test_junit_fails_on_bad_input_and_on_a_second_opinion(checked):
    run = replace(checked("theorem t claim").run, recheck=Recheck(0, 0, [Disagreement("t", "a", 1, "q")]))
    root = ElementTree.fromstring(report_text(run, ".xml", Request()))
    assert (len(root.findall(".//error")), len(root.findall(".//failure"))) == (1, 1)


def test_the_fragment_for_a_notebook_is_the_matrix(sample):
    fragment = matrix_html(sample.run.results)
    assert "<html" not in fragment and "<style" not in fragment
    assert "✓ proved✗ refuted (expected)" in text_of(fragment)


@pytest.mark.parametrize("ending", [each for each in ENDINGS if each != ".json"])
def test_no_path_of_this_machine_shows(sample, checked, ending):
    missing = checked("import absent", name=str(Path.cwd().parent / "elsewhere" / "a.stab"))
    assert str(HERE.parent) not in sample[ending] and str(Path.cwd().parent) not in missing[ending]


@pytest.mark.parametrize(
    "page",
    [lambda report: report[".html"], lambda report: markdown(report[".md"]), lambda r: matrix_html(r.run)],
    ids=["html", "markdown", "fragment"],
)
def test_hostile_text_stays_text(hostile, page):
    assert not hostile.run.errors
    html = page(hostile)
    assert TITLE in text_of(html) and "49" not in re.findall(r"\b\d+\b", text_of(html))
    assert not re.search(r'<(script|img|i>|b>bold)|href="[^#]', html)


def test_hostile_text_stays_text_in_junit(hostile):
    root = ElementTree.fromstring(hostile[".xml"])
    assert TITLE in root.find(".//failure").text
    assert root.find("testsuite").get("name") == hostile.request.paths[0]


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_file_name_may_hold_anything(checked, ending):
    text = checked("theorem t claim 1 < 2", name="a\x1b\n# b\udcff\uffff.stab")[ending]
    assert "\x1b" not in text.encode().decode()
    if ending == ".xml":
        ElementTree.fromstring(text)


# Reports on a LaTeX file


def display(page, line):
    return between(page, f'id="display-paper-tex-{line}"', "</section>")


@pytest.mark.parametrize("ending", [".html", ".md", ".tex"])
def test_the_summary_of_a_paper_counts_statements_and_links(paper, ending):
    links = "8 links: 4 proved, 1 suspect, 1 open, 1 unread, 1 assumed"
    assert f"Of 1 statement, 1 holds. The displays have {links}." in paper[ending]
    assert "also rests on how its LaTeX was read" in paper[ending]


def test_a_display_of_a_paper_is_a_chain_with_a_verdict_on_each_link(paper):
    chain = text_of(display(paper[".html"], 4))
    assert "5 (a−b)2=(a−b)(a−b) ✓ proved 6 =a2−ab+b2 ! suspect 7 ≤K ○ open" in chain
    assert "Repaired: (a−b)(a−b)=a2−2ab+b2" in chain and "Counterexample" in chain
    assert 'href="#display-paper-tex-4"' in between(paper[".html"], "Links that are suspect", "</ul>")


def test_an_unread_display_of_a_paper_shows_why_and_its_source_as_text(paper):
    before, _, source = display(paper[".html"], 10).partition("<details open>")
    assert "matrix" in before and "&lt;img&gt;" in source


def test_a_theorem_of_a_paper_is_stated_in_full(paper):
    assert "eq:lower-boundx≥1Then2xy≤x3+y2" in text_of(paper[".html"]).replace(" ", "")
    assert "  given x, y: Real\n  assume eq:lower-bound: x >= 1\n  claim 2 * x * y <=" in paper[".md"]


def test_in_junit_only_a_proved_link_of_a_paper_passes(paper):
    root = ElementTree.fromstring(paper[".xml"])
    assert [each.get("message") for each in root.iter("skipped")] == ["suspect", "open", "unread", "assumed"]
    assert int(root.get("tests")) == len(root.findall(".//testcase")) == 9 and root.get("failures") == "0"


def test_markdown_and_the_fragment_list_every_link_of_a_paper(paper):
    for text in (paper[".md"], matrix_html(paper.run)):
        assert all(f"paper.tex:{line}" in text for line in (5, 6, 7, 10, 15, 17, 21, 22))


def test_a_paper_with_a_form_feed_a_chapter_and_no_theorem_has_a_report(checked):
    Path("chapter.tex").write_text(r"\[ 1 + 1 = 2 \]")
    page = checked("\f\\input{chapter}", name="main.tex")[".html"]
    assert "<h1>main.tex</h1>" in page and "1 link: 1 proved" in page and "chapter.tex:1" in page
