"""Ways to turn a goal into simpler ones, other than gathering under a binder."""

from stabcheck.kernel.polynomial import expand
from stabcheck.kernel.rules import Theorem, assume, congruence
from stabcheck.prove.context import Context
from stabcheck.prove.derived import after, backward, by_cases, detach, right_of, starting_at, then
from stabcheck.prove.exchange import exchanged, undecided_pair
from stabcheck.prove.gather import is_comparison
from stabcheck.prove.problem import GOAL, Problem
from stabcheck.prove.session import DIRECT, FULL
from stabcheck.prove.shapes import (
    LINEAR_BINDERS,
    atoms,
    coordinates,
    difference,
    divided,
    factors,
    flatten,
    has_binder,
    is_plainly_false,
    monomials,
    multiplied_out,
    operators,
    product_term,
    sum_term,
    without,
)
from stabcheck.prove.simplify import EDITS, Simplifier
from stabcheck.prove.tidy import replaced
from stabcheck.terms.build import FALSE, ONE, ZERO, eq, le, lt, mul, neg, negation, sub
from stabcheck.terms.term import Term, apply, op, replace_terms, subterms
from stabcheck.terms.types import INT, PROP, REAL

_MOST_FACTORS = 3
_LATEST_PREMISES = 3


def split_on(problem: Problem, condition: Term, context: Context) -> Theorem | None:
    session, cases = problem.session, []
    for case in (condition, negation(condition)):
        change = Simplifier(session).change(problem.goal, context.assuming(case))
        if not (
            proved := session.prove(op("implies", case, after(problem.goal, change)), context, problem.level)
        ):
            return None
        cases.append(backward(change, detach(proved, assume(case))))
    return by_cases(condition, *cases)


def simplified(problem: Problem) -> Theorem | None:
    change = Simplifier(problem.session).change(problem.goal, problem.context)
    theorem = change and problem.session.prove(right_of(change), problem.context, problem.level)
    return theorem and backward(change, theorem)


def with_samples_read(problem: Problem) -> Theorem | None:
    """Simplify first where a sample is changed twice under a binder, as binders may then cancel."""
    twice = (each for each in subterms(problem.goal) if each.op in EDITS and each.args[0].op in EDITS)
    return simplified(problem) if any(each.loose for each in twice) else None


def by_exchange(problem: Problem) -> Theorem | None:
    session, context = problem.session, problem.context
    if not context.reasons.exchangeability or "iid" not in operators(problem.goal):
        return None
    if coincide := undecided_pair(session, problem.goal, context):
        return split_on(problem, coincide, context)
    for change in exchanged(session, problem.goal, [problem.goal], context):
        if theorem := session.prove(right_of(change), context.without("exchangeability"), problem.level):
            return backward(change, theorem)
    return None


def by_quantified_choice(problem: Problem) -> Theorem | None:
    """Split early on an `exists` or a `forall` in a condition, since its witness may be an index."""
    quantified = any("forall" in operators(each.args[0]) for each in problem.near("ite", within=GOAL))
    return by_choice(problem) if quantified else None


def by_choice(problem: Problem) -> Theorem | None:
    """Split on the condition of an `if` that hides vectors, samples or sums from their laws."""
    session, context = problem.session, problem.context
    for choice in problem.near("ite"):
        hides = not choice.type.is_number or any(map(has_binder, choice.args[1:])) or problem.level >= FULL
        condition = choice.args[0]
        hides = hides or "forall" in operators(condition)
        if not hides or choice.type is PROP or any(each.name == "some" for each in condition.free):
            continue
        if not session.holds(condition, context) and not session.holds(negation(condition), context):
            return split_on(problem, condition, context)
    return None


def by_alternatives(problem: Problem) -> Theorem | None:
    """Take the cases of a premise in turn, where the solver cannot since the goal has a binder."""
    context = problem.context
    if not has_binder(problem.goal):
        return None
    supposed = [fact.theorem.conclusion for fact in context.facts[-_LATEST_PREMISES:] if fact.is_local]
    for formula in reversed(supposed):
        if (
            formula.op == "or"
            and len(formula.args) == 2
            and not any(each in supposed for each in formula.args)
        ):
            first = problem.session.prove(
                op("implies", formula.args[0], problem.goal), context, problem.level
            )
            second = first and problem.session.prove(
                op("implies", formula.args[1], problem.goal), context, problem.level
            )
            stated = next(fact.theorem for fact in context.facts if fact.theorem.conclusion is formula)
            return (
                first and second and problem.session.ground([stated, first, second], problem.goal, 100_000)[0]
            )
    return None


def by_remainder(problem: Problem) -> Theorem | None:
    """Where a fact accounts for some of the goal's binders, prove what is left of the goal."""
    session, context, goal = problem.session, problem.context, problem.goal
    if not is_comparison(goal) or goal in session.remainders or goal.args[0].type is not REAL:
        return None
    steps = [each for each in context.facts[-12:] if each.is_step and is_comparison(each.theorem.conclusion)]
    last = [each for each in steps if has_binder(each.theorem.conclusion)][-1:]
    latest = [
        clause for fact in last if not (fact.is_link or context.reasons.clauses) for clause in fact.clauses
    ]
    plain = (each.theorem for each in (*context.reasons.clauses, *latest) if not each.variables)
    used: list[Theorem] = []
    gap = difference(goal)
    for fact in dict.fromkeys(plain):
        formula = fact.conclusion
        fits = (
            is_comparison(formula)
            and formula.args[0].type is REAL
            and (goal.op != "eq" or formula.op == "eq")
        )
        if fits and (rest := _less_a_multiple(gap, formula)):
            used, gap = [*used, fact], rest
    if not used or not has_binder(gap):
        return None
    remainder = op(goal.op, ZERO, gap)
    session.remainders.add(remainder)
    proved = session.prove(remainder, context, problem.level)
    return proved and problem.conclude([proved, *used])


def _less_a_multiple(gap: Term, fact: Term) -> Term | None:
    """The gap, less the multiple of the fact that removes the binders on one side of the fact."""
    for side in fact.args:
        own = [
            (m, c)
            for m, c in monomials(expand(difference(fact)))
            if m in expand(side) and has_binder(product_term(m))
        ]
        for monomial, coefficient in monomials(expand(gap)) if own else ():
            ratio = divided({monomial: coefficient}, *own[0])
            if ratio and (fact.op == "eq" or min(ratio.values()) > 0):
                rest = multiplied_out(sub(gap, mul(sum_term(ratio.items()), difference(fact))))
                binders = {atom for m, _ in own for atom, _ in m if has_binder(atom)}
                if binders.isdisjoint(atoms(rest)):
                    return rest
    return None


def by_sign(problem: Problem) -> Theorem | None:
    """Remove an absolute value, a `max` or a `min` that stands around a sum or an expectation."""
    goal, session = problem.goal, problem.session
    if goal.op not in ("le", "lt"):
        return None
    found = [
        (coefficient > 0 if atom.op != "min" else coefficient < 0, atom)
        for monomial, coefficient in monomials(expand(difference(goal)))
        for atom, power in factors(monomial)
        if atom.op in ("abs", "max", "min") and atom.args[0].type is REAL and has_binder(atom) and power == 1
    ]
    if not found:
        return None
    either_will_do, atom = min(found, key=lambda each: each[0])
    values = (atom.args[0], neg(atom.args[0])) if atom.op == "abs" else atom.args
    proved = []
    for value in values:
        if theorem := session.prove(replace_terms(goal, {atom: value}), problem.context, problem.level):
            proved.append(theorem)
        if bool(theorem) == either_will_do:
            break
    return problem.conclude(proved) if len(proved) == (1 if either_will_do else 2) else None


def by_norm_inside(problem: Problem) -> Theorem | None:
    """Bound the norm of a sum or a mean by that of the norms, while the summand is still in one piece."""
    goal, session = problem.goal, problem.session
    terms = monomials(expand(difference(goal))) if goal.op in ("le", "lt") else []
    norms = [
        atom
        for monomial, coefficient in terms
        for atom, power in factors(monomial)
        if atom.op == "abs" and atom.args[0].op in LINEAR_BINDERS and atom.args[0].type is not REAL
        if coefficient < 0 and power == 1
    ]
    if not norms:
        return None
    bound = session.law(f"{norms[0].args[0].op}_norm", *norms[0].args[0].args)
    stronger = replace_terms(goal, {norms[0]: bound.conclusion.args[1]})
    proved = session.prove(stronger, problem.context, problem.level)
    return proved and problem.conclude([proved, bound])


def by_one_term(problem: Problem) -> Theorem | None:
    """A sum is at least one of its terms, as written, if no term is negative."""
    goal, session = problem.goal, problem.session
    if goal.op != "le" or goal.args[1].op != "sum" or goal.args[1].type is not REAL:
        return None
    term, total = goal.args
    for place in sorted((each for each in term.free if each.type is INT), key=lambda each: each.digest):
        if apply(total.args[2], place) is term:
            return session.met(
                session.law("term_below_sum", *total.args, place), problem.context, problem.level
            )
    return None


def by_supremum(problem: Problem) -> Theorem | None:
    goal, session = problem.goal, problem.session
    if not is_comparison(goal) or not goal.args[0].type.is_number:
        return None
    terms = monomials(expand(difference(goal)))
    for supremum in [atom for atom in atoms(difference(goal)) if atom.op == "sup"]:
        if goal.op == "eq":
            return _same_suprema(problem) or both_ways(problem)
        scale = sum_term((without(m, supremum), -c) for m, c in terms if supremum in dict(m))
        rest = sum_term((m, c) for m, c in terms if supremum not in dict(m))
        if all(supremum in atoms(side) for side in goal.args):
            # On the right it stays, as part of the bound.
            own = monomials(expand(goal.args[0]))
            scale = sum_term((without(m, supremum), c) for m, c in own if supremum in dict(m))
            rest = sub(goal.args[1], sum_term((m, c) for m, c in own if supremum not in dict(m)))
        if session.holds(le(ZERO, scale), problem.context):
            bound = session.met(
                session.law("sup_at_most", *supremum.args, scale, rest), problem.context, problem.level
            )
            if theorem := bound and problem.conclude([bound]):
                return theorem
    return None


def _same_suprema(problem: Problem) -> Theorem | None:
    first, *others = [atom for atom in atoms(difference(problem.goal)) if atom.op == "sup"]
    if len(others) != 1 or first.args[0] is not others[0].args[0]:
        return None
    law = problem.session.law("sup_congruent", *first.args, others[0].args[1])
    same = problem.session.met(law, problem.context, problem.level)
    return same and problem.conclude([same])


def both_ways(problem: Problem) -> Theorem | None:
    left, right = problem.goal.args
    below = problem.session.prove(le(left, right), problem.context, problem.level)
    above = below and problem.session.prove(le(right, left), problem.context, problem.level)
    return problem.conclude([below, above]) if below and above else None


def by_coordinates(problem: Problem) -> Theorem | None:
    """Two combinations of vectors are equal if their coefficients are."""
    target, session = problem.target, problem.session
    if target.op != "eq" or target.args[0].type.kind != "space":
        return None
    gap = difference(target)
    vanishing = []
    scales = coordinates(expand(gap))
    if any(each.op == "num" for each in scales.values()):
        return None
    for vector, scale in scales.items():
        if not (zero := session.prove(eq(scale, ZERO), problem.context, problem.level)):
            return None
        vanishing.append(congruence("mul", [zero, vector]))
    if not vanishing:
        return None
    total = congruence("add", [target.args[0], *vanishing])
    return problem.conclude([starting_at(target.args[1], total)])


def by_definition(problem: Problem) -> Theorem | None:
    """Put in the value of each real that a fact defines, so that its fractions can be cleared."""
    definitions = [
        lemma
        for formula, lemma in problem.lemmas.items()
        if formula.op == "eq" and formula.args[0].op == "var" and formula.args[0] not in formula.args[1].free
        if formula.args[0] in problem.target.free and "inv" in operators(formula)
    ]
    for definition in definitions[:1]:
        problem.eliminate(definition)
    return problem.solve() if definitions else None


def by_product(problem: Problem) -> Theorem | None:
    """Bound one product by 0, 1 or a power, factor by factor."""
    goal, session = problem.goal, problem.session
    if not is_comparison(goal):
        return None
    left, right = goal.args
    rule = None
    if right.op == "prod" and left in (ZERO, ONE) and goal.op != "eq":
        name = (
            "prod_at_least_one" if left is ONE else "prod_positive" if goal.op == "lt" else "prod_nonnegative"
        )
        rule = session.law(name, *right.args)
    elif left.op == "prod" and right is ONE:
        rule = session.law("prod_at_most_one", *left.args)
    bound = rule and session.met(rule, problem.context, problem.level)
    return bound and problem.conclude([bound])


def by_contradiction(problem: Problem) -> Theorem | None:
    """A case whose goal has come down to false numerals must be impossible."""
    if problem.goal is FALSE or not is_plainly_false(problem.target):
        return None
    absurd = problem.session.prove(FALSE, problem.context, problem.level)
    return absurd and problem.conclude([absurd])


def by_factors(problem: Problem) -> Theorem | None:
    """Two products of sums are equal if their factors are. Gathering would multiply them out."""
    goal, session = problem.goal, problem.session
    if not is_comparison(goal) or goal.op == "lt" or any(side.op != "mul" for side in goal.args):
        return None
    left, right = ([each for each in flatten("mul", side) if has_binder(each)] for side in goal.args)
    if not 2 <= len(left) == len(right) <= _MOST_FACTORS:
        return None
    equations = []
    for factor in left:
        found = (session.prove(eq(factor, other), problem.context, problem.level) for other in right)
        if not (equation := next(filter(None, found), None)):
            return None
        equations.append(equation)
        right.remove(right_of(equation))
    change = None
    for equation in equations:
        change = then(change, replaced(after(goal, change), equation))
    theorem = session.prove(after(goal, change), problem.context, DIRECT) if change else None
    return theorem and backward(change, theorem)


def by_denying_a_fact(problem: Problem) -> Theorem | None:
    """For a contradiction, prove the opposite of a fact about a sum or an expectation."""
    facts = [each for each in problem.written if is_comparison(each) and has_binder(each)]
    for formula in facts[:3] if problem.goal is FALSE else ():
        if opposite := problem.session.prove(negation(formula), problem.context, DIRECT):
            return problem.conclude([opposite, problem.written[formula]])
    return None


def by_logic(problem: Problem) -> Theorem | None:
    goal, session, context, level = problem.goal, problem.session, problem.context, problem.level
    if not has_binder(goal) and "forall" not in operators(goal) and level < FULL:
        return None
    options: list[list[Term]] = []
    if goal.op == "or":
        for k, part in enumerate(goal.args):
            others = [negation(each) for each in goal.args[:k] + goal.args[k + 1 :]]
            options.append([op("implies", others[0] if len(others) == 1 else op("and", *others), part)])
    elif goal.op == "eq" and goal.args[0].type is PROP:
        options.append([op("implies", *goal.args), op("implies", *goal.args[::-1])])
    elif goal.op == "ite":
        options.append(
            [op("implies", goal.args[0], goal.args[1]), op("implies", negation(goal.args[0]), goal.args[2])]
        )
    elif goal.op == "not" and is_comparison(goal.args[0]) and goal.args[0].args[0].type.is_number:
        relation, (left, right) = goal.args[0].op, goal.args[0].args
        options = (
            [[lt(right, left)], [lt(left, right)]]
            if relation == "eq"
            else [[op("lt" if relation == "le" else "le", right, left)]]
        )
    for subgoals in options:
        proved: list[Theorem] = []
        while len(proved) < len(subgoals) and (
            theorem := session.prove(subgoals[len(proved)], context, level)
        ):
            proved.append(theorem)
        if len(proved) == len(subgoals):
            return problem.conclude(proved)
    return None
