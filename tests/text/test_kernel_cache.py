import errno

import numba
import pytest
from numba.core.caching import IndexDataCacheFile

from awacate.runtime.kernel import kernel


def double(number):
    return 2 * number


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
    assert (again := kernel(double))(3) == 6
    assert again.stats.cache_hits


def test_a_full_disk_is_named_and_leaves_no_index_of_other_code(tmp_path, monkeypatch, told):
    def full(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(IndexDataCacheFile, "_save_data", full)
    assert kernel(double)(2) == 4
    assert told.mention("No space left", "NUMBA_CACHE_DIR")
    assert not list(tmp_path.rglob("*.nbi"))
