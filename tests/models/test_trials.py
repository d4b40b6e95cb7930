"""The search that runs an algorithm in floating point."""

from dataclasses import replace
from pathlib import Path

import pytest

from stabcheck.elaborate.project import Loader
from stabcheck.models.exact.confirm import Question
from stabcheck.models.findings import Tally, refute, seems_false
from stabcheck.models.numeric.pool import pool
from stabcheck.models.numeric.trials import Budget, Trials

SLIPS = Loader().load(Path(__file__).with_name("slips.stab")).tasks()
DESCENT = """space V given f: V -> Real, ∇f: V -> V, x: Nat -> V, L: Real
  assume L > 0
  assume forall u, v: V. f(u) + ⟨∇f(u), v - u⟩ <= f(v) <= f(u) + ⟨∇f(u), v - u⟩ + L / 2 * ‖v - u‖^2
  assume forall t: Nat. x(t + 1) = x(t) - ∇f(x(t)) / L
  claim forall t: Nat. f(x(t + 1)) <= f(x(t)) - ‖∇f(x(t))‖^2 / ({} * L)"""


def search(task, effort=1, **options):
    return refute(task.statement, (), task.statement.claim, effort, **options)


@pytest.mark.parametrize("task", SLIPS, ids=lambda task: task.statement.name)
def test_a_slip_in_a_real_derivation_is_refuted(task):
    assert search(task).verdict == "refuted"


def test_a_true_step_is_not_refuted_and_is_said_to_be_well_tested(read):
    tally = Tally()
    assert search(read(DESCENT.format(2)), tally=tally) is None
    assert tally.models >= 50


@pytest.mark.parametrize("times", ["t: Nat", "t in 0..T"])
def test_a_true_step_about_a_fresh_index_is_tested(read, times):
    task = read(f"""given a: Int -> Real, n, T: Nat filtration F random j: Nat -> Int
      assume n >= 1 and forall {times}. law[j(t) given F(t)] = uniform(1..n)
      claim E[a(j(T))] = sum[i in 1..n](a(i)) / n""")
    tally = Tally()
    assert search(task, tally=tally) is None
    assert tally.models >= 30


def test_a_step_under_contradictory_assumptions_is_tested_in_no_model(read):
    tally = Tally()
    assert search(read("given f: Nat -> Real assume f(1) < f(2) < f(1) claim f(0) = 1"), tally=tally) is None
    assert tally.models == 0


@pytest.mark.parametrize(("factor", "false"), [(1, True), (2, False), (3, False)])
def test_a_glance_tells_a_false_formula_from_a_true_one(read, factor, false):
    statement = read(DESCENT.format(factor)).statement
    assert seems_false(statement, (), statement.claim.formula) is false


def test_a_witness_that_no_probe_hits_does_not_make_a_formula_seem_false(read):
    statement = read("given a: Real claim exists x: Real. 7 * x = a + 1").statement
    assert not seems_false(statement, (), statement.claim.formula)


def test_a_search_does_not_depend_on_which_steps_were_searched_before(read):
    first = search(read(DESCENT.format(1))).data
    search(read(DESCENT.format(2)))
    assert search(read(DESCENT.format(1))).data == first


def test_the_iterates_and_the_parts_of_each_side_are_shown(read):
    data = search(next(each for each in SLIPS if each.statement.name == "hedge_potential")).data
    assert "w(t, i)" in [each["title"] for each in data["tables"]]
    sides = [each["name"] for each in data["parts"] if each["depth"] == 0]
    assert sides[0].startswith("mass(")
    assert any(each["depth"] == 1 and each["name"].startswith("mass(") for each in data["parts"])


def test_the_parts_have_the_values_that_the_model_gives_them(read):
    claim = "given f: Nat -> Real assume f(1) = 2 and f(2) = 5 claim f(1) + 3 * f(2) <= f(1)^2"
    parts = [(each["name"], each["value"], each["depth"]) for each in search(read(claim)).data["parts"]]
    assert parts == [
        ("f(1) + 3 * f(2)", "17", 0),
        ("f(1)", "2", 1),
        ("f(2)", "5", 1),
        ("f(1)^2", "4", 0),
        ("f(1)", "2", 1),
    ]


def test_elements_are_named_apart_from_the_users_names(read):
    data = search(read("type Z given a, z1: Z claim a = z1")).data
    assert data["values"][0] == {"name": "Z", "value": "{z1', z2'}"}


def test_a_glance_that_runs_out_of_work_says_nothing(read):
    statement = read("given x: Real claim inf[y: Real](sup[z: Real](x + y^2 - z^2)) <= x - 1").statement
    assert not seems_false(statement, (), statement.claim.formula)


def test_a_sequence_of_functions_may_follow_an_operator(read):
    task = read("""type S given B: (S -> Real) -> (S -> Real), v: Nat -> (S -> Real), w: S -> Real, s: S
      assume B(w) = w and forall t: Nat. v(t + 1) = B(v(t))
      assume forall f, g: S -> Real, x: S. |B(f)(x) - B(g)(x)| <= |f(x) - g(x)| / 2
      claim forall t: Nat. |v(t)(s) - w(s)| <= |v(0)(s) - w(s)| / 2^(t + 1)""")
    assert search(task).verdict == "refuted"


def test_a_glance_does_not_depend_on_what_was_asked_before(read):
    task = read("given x, y, z: Real assume x * y = 2 and y < z claim x + y <= z^2")
    both, claim = task.statement.assumptions[0].proposition.formula, task.statement.claim.formula
    bare = replace(task.statement, assumptions=())
    questions = [(both.args, claim), (both.args, both), (both.args[:1], both)]
    for order in (1, -1):
        pool.cache_clear()
        assert [seems_false(bare, *each) for each in questions[::order]] == [True, False, True]


def test_a_table_and_a_sum_keep_the_names_that_the_user_gave_their_variables(read):
    task = read("""given cost: (Nat, Nat) -> Real
      assume forall day in 1..2, arm in 1..2. cost(day, arm) >= day + arm
      claim sum[k in 1..2](cost(k, k)) <= 5""")
    data = search(task).data
    assert [each["title"] for each in data["tables"]] == ["cost(day, arm)"]
    assert "sum[k in 1..2]" in data["conclusion"]


def test_a_clipped_function_is_written_with_min_and_max(read):
    task = read("""given g: Real -> Real assume forall y: Real. g(y) = max(-1, min(1, y)) claim g(2) = 2""")
    assert {"name": "g(y)", "value": "max(-1, min(1, y))"} in search(task).data["values"]


def test_a_long_value_among_the_parts_is_not_repeated_in_the_conclusion(read):
    task = read("""given f: Nat -> Real assume f(1) = 2
      claim exp(f(1)) + log(3 * f(1)) + sqrt(f(1)) <= f(1)""")
    data = search(task).data
    assert "exp(2)" in data["parts"][0]["value"] and "exp(2)" not in data["conclusion"]


CUMULANT = "random X: Real given v: Real assume forall s: Real. log(E[exp(s * X)]) <= s^2 * v / 2 claim"


@pytest.mark.parametrize(("claim", "false"), [("E[X^2] <= v / 2", True), ("E[X^2] <= v", False)])
def test_a_bound_on_the_logarithm_of_a_generating_function_is_met_by_a_centred_variable(read, claim, false):
    assert bool(search(read(f"{CUMULANT} {claim}"))) is false


def test_a_bound_on_one_side_of_a_generating_function_leaves_the_mean_free(read):
    task = read("""random X: Real assume forall s: Real. s > 0 => E[exp(s * X)] <= exp(s^2)
      claim E[X] = 0""")
    assert search(task).verdict == "refuted"


def test_no_constant_is_made_tiny_to_get_past_the_points_that_are_tested(read):
    statement = read("""given f, ∇f: Real -> Real, μ: Real assume μ > 0
      assume forall u, v: Real. f(v) >= f(u) + ∇f(u) * (v - u)
      assume forall u: Real. 0 <= μ * f(u) <= ∇f(u)^2 claim true""").statement
    worlds = Trials(Question(statement)).examples(200_000)
    assert min(x for world in worlds for cell, x in world.cells.items() if cell.variable.name == "μ") >= 0.01


def test_a_count_that_sets_no_length_is_tried_large(read):
    task = read("""given visits: Nat -> Nat, T: Nat, error: Real
      assume T >= 2 and 1 <= visits(1) <= T and 0 <= error <= 1
      claim error * visits(1) <= 5 * log(T)""")
    trials = Trials(Question(task.statement, (), task.statement.claim))
    assert any(map(trials.confirmed, trials.failures(Budget(20_000, 20_000, 10, climbs=True))))


def test_a_private_algorithm_is_tried_with_laws_that_are_far_apart(read):
    task = read("""in privacy given D: Dist(Z), B: (H, Z) -> Prop assume private
      claim Pr[S ~ D^n, h ~ A(S), z ~ D](B(h, z)) <= (1 + ε) * Pr[S ~ D^n, h ~ A(S)](B(h, S[1]))""")
    assert search(task).verdict == "refuted"
