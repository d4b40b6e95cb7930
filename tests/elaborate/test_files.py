"""Imports, the library, and statements kept apart from their proofs."""

from fractions import Fraction
from pathlib import Path

import pytest

from stabcheck.elaborate import layout
from stabcheck.elaborate.project import Loader, library_files
from stabcheck.errors import InputError

STATEMENTS = """convention side: near, far
def bound under near := 1
theorem first claim true
# Why it matters.
theorem second under near given x: Real claim x < bound
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes files into an empty working folder, in which `bundle/` plays the library."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(layout, "library_root", lambda: tmp_path.resolve() / "bundle")

    def write(**files):
        for name, text in files.items():
            path = Path(name.replace("__", "/") + ".stab")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")

    return write


def refusal(path):
    with pytest.raises(InputError) as caught:
        Loader().load(Path(path))
    return caught.value


def test_imports_are_transitive_and_a_diamond_is_read_once(write):
    write(a="def one := 1 theorem fact claim true", b="import a", c="import a")
    write(d="import b, c theorem t claim one = 1 proof qed by fact")
    loader = Loader()
    module = loader.load(Path("d.stab"))
    (task,) = module.tasks()
    assert module.files == [Path(f"{name}.stab") for name in "dbca"]
    assert loader.task(task.uses[0]) is loader.load(Path("a.stab").resolve()).tasks()[0]


def test_a_neighbour_hides_a_library_module_but_not_from_the_library(write):
    write(bundle__theorems__base="def one := 1", base="def two := 2")
    write(bundle__theorems__upper="import base theorem fact claim one = 1")
    write(user="import base, upper theorem t claim one < two proof qed by fact")
    assert Loader().load(Path("user.stab")).tasks()[0].uses[0].key == "library/upper:fact"


def test_bundled_proofs_are_read_only_when_a_theorem_is_used(write):
    write(bundle__theorems__m="theorem fact claim true", bundle__proofs__m="not a proof")
    write(quiet="import m theorem t claim true", user="import m theorem t claim true proof qed by fact")
    assert len(Loader().load(Path("quiet.stab")).tasks()) == 1
    assert refusal("user.stab").span.file.endswith("m.stab")
    assert [path.name for path in library_files()] == ["m.stab"]


def test_set_leaves_an_imported_theorem_alone_even_if_its_file_is_checked_too(write):
    write(a="theorem fact constant c := 1 claim c > 0", b="import a theorem t claim true proof qed by fact")
    loader = Loader({"c": Fraction(-1)})
    (changed,) = loader.load(Path("a.stab")).tasks()
    (used,) = loader.load(Path("b.stab")).tasks()[0].uses
    assert (changed.statement.constants, used.constants) == ({"c": -1}, {"c": 1})
    assert loader.task(used).statement is used


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"m": "import absent"}, "there is no `absent.stab`"),
        ({"m": "import basic", "basics": ""}, "did you mean `basics`"),
        ({"m": "import m"}, "circle"),
        ({"m": "import a", "a": "import b", "b": "import m"}, "m → a → b → m"),
        ({"m": "import a, b", "a": "def d := 1", "b": "def d := 2"}, "`b` brings in `d`"),
        ({"m": "import a proof fact qed", "a": "theorem fact claim true"}, "belongs in its own file"),
        (
            {"m": "import a def d under y := 2", "a": "convention c: x, y def d under x := 1"},
            "already declared",
        ),
        ({"m": "import a", "a": "theorem unused claim 1"}, "a.stab:1:"),
        ({}, "cannot read"),
    ],
)
def test_a_faulty_import_is_refused(write, files, cause):
    write(**files)
    assert cause in str(refusal("m.stab"))


def test_either_file_of_a_pair_loads_both(write):
    proofs = """def two := 2 theorem helper claim two > 0 proof qed by first
        proof second have x < two qed by helper"""
    write(theorems__m=STATEMENTS, proofs__m=proofs)
    loader = Loader()
    module = loader.load(Path("proofs/m.stab"))
    assert module is loader.load(Path("theorems/m.stab"))
    assert module.files == [Path("theorems/m.stab"), Path("proofs/m.stab")]
    assert [(task.statement.name, task.helper) for task in module.tasks()] == [
        ("first", False),
        ("second", False),
        ("helper", True),
    ]
    assert module.tasks_of("second")[0].proof.end.file == str(Path("proofs/m.stab"))


def test_a_proof_file_changes_no_statement(write):
    write(theorems__m=STATEMENTS)
    before = [task.statement.formula for task in Loader().load(Path("theorems/m.stab")).tasks()]
    write(proofs__m="def x := 0 proof second have x < bound qed")
    first, second = Loader().load(Path("theorems/m.stab")).tasks()
    assert [first.statement.formula, second.statement.formula] == before
    assert second.proof.block[0].goal.conclusion is second.statement.claim.formula


@pytest.mark.parametrize(
    ("proofs", "cause"),
    [
        ('cited free "Nowhere" claim false', "cannot hold `cited`"),
        ("axiom free claim false", "only the foundations"),
        ("theorem helper claim false expect refuted", "cannot hold `expect`"),
        ("def bound := 9", "already declared"),
        ("def bound under far := 9", "already declared"),
        ("convention side: near", "already declared"),
        ("theorem second claim true", "already stated"),
        ("proof first qed proof first qed", "already has a proof"),
        ("proof qed", "no theorem above"),
        ("proof secnd qed", "did you mean `second`"),
        ("proof first qed by second", "stated later"),
        ("proof first qed by helper theorem helper claim true", "stated later"),
        ("theorem helper claim true proof qed by first proof first qed by helper", "circle"),
        ("theorem h claim true proof qed by second proof first qed by h proof second qed by first", "circle"),
        ("import m", "circle"),
        ("import user", "circle"),
    ],
)
def test_what_a_proof_file_may_not_do(write, proofs, cause):
    write(theorems__m=STATEMENTS, proofs__m=proofs, theorems__user="import m")
    assert cause in str(refusal("theorems/m.stab"))


def test_a_statement_sees_nothing_of_a_proof_file(write):
    write(theorems__m="theorem t claim secret", proofs__m="def secret := true")
    write(theorems__a="", proofs__a="theorem helper claim true")
    write(theorems__b="import a theorem t claim true proof qed by helper")
    assert "not declared" in str(refusal("theorems/m.stab"))
    assert "`helper` is not" in str(refusal("theorems/b.stab"))


def test_a_proof_file_without_a_pair_is_bound_by_the_same_rules(write):
    write(theorems__m="theorem t claim false", proofs__m="import extra proof t qed by free")
    write(proofs__extra='cited free "Nowhere" claim false')
    assert "cannot hold `cited`" in str(refusal("theorems/m.stab"))


def test_a_text_in_memory_stands_in_for_the_file(write):
    write(a="def d := 1", m="import a theorem t claim d")
    assert len(Loader(sources={Path("a.stab"): "def d := true"}).load(Path("m.stab")).tasks()) == 1


def test_a_theorem_keeps_its_syntax_and_its_names_lead_to_their_declarations(write):
    write(m=STATEMENTS)
    loader = Loader()
    module = loader.load(Path("m.stab"))
    outline, source = module.outline("second"), loader.source("m.stab")
    assert source.comment_above(outline.theorem.span) == "Why it matters."
    assert source.excerpt(outline.theorem.span) == STATEMENTS.splitlines()[-1]
    assert [each.name.text for each in outline.definitions] == ["bound"]
    assert module.references[outline.theorem.claim.operands[1].span] == outline.definitions[0].name.span
    assert module.axes == {"side": ("near", "far")}
