import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from core.document import PageSetup, Word, WordAt
from workbench.storage import cache, method
from workbench.storage.home import data_folder
from workbench.storage.packing import pack, unpack


@pytest.fixture(autouse=True)
def empty_memory():
    cache.clear_memory()


def entries():
    return [path for path in data_folder("cache").rglob("*") if path.is_file()]


@given(arrays.arrays(arrays.scalar_dtypes(), arrays.array_shapes(min_dims=0, min_side=0)))
def test_arrays_come_back_bit_for_bit(array):
    back = unpack(pack(array.T))
    assert (back.dtype, back.shape, back.tobytes()) == (
        array.dtype,
        array.T.shape,
        array.T.tobytes(),
    )


@given(
    st.recursive(
        st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.binary(),
        lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(st.text(), inner),
        max_leaves=8,
    )
)
def test_plain_values_keep_their_types(value):
    assert repr(unpack(pack(value))) == repr(value)


def test_records_come_back_whole():
    word = Word(np.arange(3), (np.float32(0.1), 0, 1.5, 2), 0, "two\nlines")
    value = {WordAt(0, 1, 2): (word, PageSetup(masks=((1, 2, 3, 4),)))}
    assert repr(unpack(pack(value))) == repr(value)


def test_only_the_products_own_types_are_built():
    from urllib.parse import urlsplit

    with pytest.raises(ValueError, match="value types"):
        unpack(pack(urlsplit("a")))


def test_a_value_is_computed_once_and_outlives_the_process():
    assert cache.cached(("a",), lambda: 1) == 1
    cache.clear_memory()
    assert cache.cached(("a",), lambda: 2) == 1
    assert cache.cached(("b",), lambda: 3) == 3


def test_changed_code_does_not_meet_old_results(monkeypatch):
    cache.cached(("a",), lambda: 1)
    monkeypatch.setattr(method, "code_version", lambda layer="": "next")
    assert cache.cached(("a",), lambda: 2) == 2


@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: bytes(4), lambda b: b[:-9], lambda b: b[:-1] + b"\1"]
)
def test_a_damaged_entry_is_computed_again(damage):
    cache.cached(("a",), lambda: np.zeros(9))
    (entry,) = entries()
    entry.write_bytes(damage(entry.read_bytes()))
    cache.clear_memory()
    assert cache.cached(("a",), lambda: "fresh") == "fresh"


def test_an_unwritable_cache_still_answers():
    (data_folder() / "cache").write_text("a file where the folder should be")
    assert cache.cached(("a",), lambda: 1) == 1


def test_the_cache_stays_within_its_bounds_and_keeps_the_newest(monkeypatch):
    monkeypatch.setattr(cache, "FOLDERS", 2)
    monkeypatch.setattr(cache, "DISK_BYTES", 10_000)
    monkeypatch.setattr(cache, "MEMORY_BYTES", 3_000)
    for number in range(40):
        cache.keep((number,), bytes(1000))
    assert sum(path.stat().st_size for path in entries()) <= 10_000
    assert cache.recall((0,)) is None
    cache.clear_memory()
    assert cache.recall((39,)) == bytes(1000)
