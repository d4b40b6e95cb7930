import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from stabcheck.runs import cache as caching
from stabcheck.runs.cache import Cache, checker_fingerprint, default_folder
from stabcheck.runs.requests import Request
from stabcheck.runs.units import PRELUDE, Unit, UnitCache


def entries(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def test_a_value_is_found_under_its_key_only(tmp_path):
    Cache(tmp_path).put(["a", 1], {"β": [1, None]})
    assert Cache(tmp_path).get(["a", 1]) == {"β": [1, None]}
    assert Cache(tmp_path).get(["a", 2]) is None


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-1],
        lambda data: data.replace(b"unproved", b"proved"),
        lambda data: b"\xff\x00" * 50,
    ],
)
def test_a_damaged_entry_is_a_miss_and_can_be_written_again(tmp_path, damage):
    cache = Cache(tmp_path)
    cache.put("key", "unproved")
    [entry] = entries(tmp_path)
    entry.write_bytes(damage(entry.read_bytes()))
    assert cache.get("key") is None
    cache.put("key", "unproved")
    assert cache.get("key") == "unproved"


def test_an_entry_under_another_entrys_name_is_a_miss(tmp_path):
    cache = Cache(tmp_path)
    cache.put("one", 1)
    cache.put("two", 2)
    first, second = entries(tmp_path)
    first.write_bytes(second.read_bytes())
    assert [cache.get("one"), cache.get("two")] in ([1, None], [None, 2])


def test_a_folder_that_cannot_be_written_is_no_error(tmp_path):
    (tmp_path / "file").touch()
    cache = Cache(tmp_path / "file" / "cache")
    cache.put("key", 1)
    assert cache.get("key") is None


def test_writers_at_once_never_leave_a_mixture(tmp_path):
    def write_then_read(letter):
        Cache(tmp_path).put("key", letter * 50_000)
        return Cache(tmp_path).get("key")

    with ThreadPoolExecutor(8) as threads:
        assert all(len(set(value or "x")) == 1 for value in threads.map(write_then_read, "abcdefgh" * 5))


def test_the_size_is_bounded_and_the_newest_entry_is_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(caching, "SHARD_BYTES", 150)
    cache = Cache(tmp_path)
    for key in range(600):
        cache.put(key, "x" * 100)
        assert cache.get(key)
    assert len(entries(tmp_path)) <= 256


def test_a_small_entry_counts_as_a_whole_block(tmp_path, monkeypatch):
    monkeypatch.setattr(caching, "SHARD_BYTES", caching.BLOCK_BYTES)
    cache = Cache(tmp_path)
    for key in range(600):
        cache.put(key, 1)
    assert len(entries(tmp_path)) <= 256


def test_large_entries_are_bounded_too(tmp_path, monkeypatch):
    monkeypatch.setattr(caching, "LARGE_SHARD_BYTES", caching.BLOCK_BYTES)
    for key in range(100):
        Cache(tmp_path).for_large_entries().put(key, 1)
    assert 0 < len(entries(tmp_path)) <= 16


def test_the_steps_of_other_files_do_not_push_out_a_whole_file(tmp_path, monkeypatch):
    monkeypatch.setattr(caching, "SHARD_BYTES", caching.BLOCK_BYTES)
    cache = Cache(tmp_path)
    units = UnitCache(cache, Request())
    units.put(Unit(PRELUDE, asked=["a lemma"]))
    for key in range(3000):
        cache.put(["step", key], 1)
    assert units.get(PRELUDE).asked == ["a lemma"]


def test_another_checker_sees_none_of_the_entries(tmp_path, monkeypatch):
    Cache(tmp_path).put("key", 1)
    monkeypatch.setattr(caching, "checker_fingerprint", lambda: "another")
    assert Cache(tmp_path).get("key") is None


def test_the_fingerprint_follows_code_theory_and_solver_but_not_the_library(tmp_path, monkeypatch):
    def fingerprint_after_writing(name):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(os.urandom(8))
        return checker_fingerprint.__wrapped__()

    monkeypatch.setattr(caching, "_PACKAGE", tmp_path / "package")
    (tmp_path / "site").mkdir()
    monkeypatch.syspath_prepend(tmp_path / "site")
    names = ["package/a.py", "package/a.py", "package/theory/b.stab", "package/syntax/c.json"]
    names += ["site/z3/__init__.py", "site/z3_solver-9.dist-info/METADATA"]
    fingerprints = [fingerprint_after_writing(name) for name in names]
    assert len(set(fingerprints)) == len(names)
    assert fingerprint_after_writing("package/library/theorems/d.stab") == fingerprints[-1]


def test_the_environment_chooses_the_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("STABCHECK_CACHE_DIR", str(tmp_path / "chosen"))
    assert default_folder() == tmp_path / "chosen"
    monkeypatch.delenv("STABCHECK_CACHE_DIR")
    for name in ("XDG_CACHE_HOME", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(tmp_path))
    assert default_folder() == tmp_path / "stabcheck"
