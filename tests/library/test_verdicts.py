"""The library's first modules, through the runner. `.ci/run` asks the same of all of them."""

import pytest

import stabcheck
from stabcheck.elaborate.layout import library_files
from stabcheck.runs.requests import Request
from stabcheck.runs.runner import run_checks

MODULES = ("stability", "tail_bounds", "erm")
FIRST_BREAKS = {"expected_gap": ["close"], "bounded_differences": ["population", "shared_terms"]}


@pytest.mark.slow
def test_every_theorem_gets_its_verdict_with_a_model_of_its_assumptions():
    paths = [str(each) for each in library_files() if each.stem in MODULES]
    run = run_checks(Request(paths=paths, cache=False))
    assert not run.errors
    assert [(each.key, each.verdict) for each in run.results if not each.as_expected] == []
    assert [each.key for each in run.results if each.verdict == "proved" and not each.satisfiable] == []
    # A run that takes the library as stated counts on this.
    assert [(each.key, each.provided) for each in (*run.results, *run.supporting) if each.provided] == []
    assert [each.key for each in run.results if each.cites] == []
    broken = {
        each.theorem: [step.label for step in each.steps if step.verdict == "refuted"]
        for each in run.results
        if each.theorem in FIRST_BREAKS and each.conventions["neighbours"] == "remove_one"
    }
    assert broken == FIRST_BREAKS


def test_a_claim_that_follows_from_a_false_theorem_is_still_searched_for_a_counterexample(tmp_path):
    path = tmp_path / "a.stab"
    path.write_text(
        "theorem wrong given y: Real claim y > 0\n"
        "theorem user given x: Real claim x + 1 > 0 proof qed by wrong(x)",
        encoding="utf-8",
    )
    _, user = run_checks(Request(paths=[str(path)], cache=False)).results
    assert (user.verdict, user.steps[0].verdict) == ("refuted", "conditional")


@pytest.mark.slow
def test_efron_stein_needs_only_second_moments_and_loses_its_half_under_remove_one():
    run = run_checks(Request(library=True, only=["efron_stein", "efron_stein_unconverted"], strict=True))
    assert run.status == 0
    assert [each.verdict for each in run.results] == ["proved", "proved", "proved", "refuted"]


@pytest.mark.slow
def test_the_sharper_bound_overtakes_the_classical_one_where_the_manual_says():
    answers = stabcheck.explore(
        "gap_concentrates",
        library=True,
        compare="sharper_tail_bound_small_constants",
        at={"M": 1, "δ": 0.05, "β": "1/sqrt(n)"},
        vary="n",
    )
    starts = [answers.find(each).overtakes.stretches[-1][0] for each in ("replace_one", "remove_one")]
    assert starts == [6329, 6231]


def test_hoeffding_lemma_takes_a_bound_on_the_support_or_almost_surely():
    text = """
    import concentration

    theorem on_the_support
      type Z
      given P: Dist(Z), Y: Z -> Real, low, high, t: Real
      assume forall z in support(P). low <= Y(z) <= high
      claim E[z ~ P](exp(t * (Y(z) - E[y ~ P](Y(y))))) <= exp(t^2 * (high - low)^2 / 8)
    proof qed by hoeffding_lemma

    theorem almost_surely
      type Z
      given P: Dist(Z), Y: Z -> Real, low, high, t: Real
      assume Pr[z ~ P](low <= Y(z) <= high) = 1
      claim E[z ~ P](exp(t * (Y(z) - E[y ~ P](Y(y))))) <= exp(t^2 * (high - low)^2 / 8)
    proof qed by hoeffding_lemma_almost_surely
    """
    assert stabcheck.check_text(text, strict=True, cache=False, jobs=1).ok


def test_efron_stein_serves_a_sample_that_may_be_empty():
    text = """
    import independent_draws

    theorem any_size in unlike_draws under replace_one
      given f: Sample(Z) -> Real
      assume integrable[S ~ P](f(S)^2)
      claim Var[S ~ P](f(S)) <= sum[i in 1..n](E[S ~ P, y ~ D(i)]((f(S) - f(replace(S, i, y)))^2)) / 2
    proof qed by efron_stein
    """
    assert stabcheck.check_text(text, strict=True, cache=False, jobs=1).ok
