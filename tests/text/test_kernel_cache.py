import errno
import sys
import tempfile

import numba
import pytest
from numba.core import caching

from awacate.runtime.kernel import _private_folder, kernel


def double(number):
    return 2 * number


def is_loaded(number):
    """Whether a new process would find the compiled code for such a number."""
    compiled = kernel(double)
    assert compiled(number) == 2 * number
    return bool(compiled.stats.cache_hits)


@pytest.fixture(autouse=True)
def cache_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))


@pytest.mark.parametrize("length", [0, 40])
@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
def test_an_empty_or_cut_file_is_made_again(tmp_path, pattern, length):
    kernel(double)(1)
    (path,) = tmp_path.rglob(pattern)
    path.write_bytes(path.read_bytes()[:length])
    assert kernel(double)(2) == 4
    assert is_loaded(3)


def test_a_full_disk_is_named_and_leaves_no_index_of_other_code(tmp_path, monkeypatch, told):
    def full(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(caching.IndexDataCacheFile, "_save_data", full)
    assert kernel(double)(2) == 4
    assert told.mention("No space left", "NUMBA_CACHE_DIR")
    assert not list(tmp_path.rglob("*.nbi"))


def test_this_numba_has_the_private_names_that_make_loading_fast(monkeypatch):
    kernel(double)(1)
    monkeypatch.delattr(caching.Cache, "load_overload")  # The slow way.
    assert is_loaded(2)


@pytest.mark.parametrize("name", ["FunctionCache", "CacheImpl", "NullCache"])
def test_a_numba_with_other_classes_caches_in_its_own_way(monkeypatch, name):
    monkeypatch.delitem(sys.modules, "awacate.runtime.kernel_cache", raising=False)
    monkeypatch.delattr(caching, name)
    assert [is_loaded(1), is_loaded(2)] == [False, True]


def test_a_numba_that_loads_by_another_method_is_left_to(monkeypatch):
    monkeypatch.setattr(caching.Cache, "load_overload", caching.Cache._load_overload)
    monkeypatch.delattr(caching.Cache, "_load_overload")
    assert [is_loaded(1), is_loaded(2)] == [False, True]


@pytest.mark.parametrize("has_temporary_folder", [True, False])
def test_kernels_that_another_user_compiled_are_used(tmp_path, monkeypatch, has_temporary_folder):
    def write(dir):  # Permissions would not stop root, who may run the tests.
        if not (has_temporary_folder and "awacate-kernels" in dir):
            raise PermissionError
        return usual(dir=dir)

    kernel(double)(1)
    usual = tempfile.TemporaryFile
    monkeypatch.setattr(tempfile, "TemporaryFile", write)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr("awacate.runtime.kernel._private_folder", _private_folder.__wrapped__)
    assert [is_loaded(2), is_loaded(0.5), is_loaded(1.5)] == [True, False, has_temporary_folder]
