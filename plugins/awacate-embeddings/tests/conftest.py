import os
import runpy
from importlib.util import find_spec
from pathlib import Path

import pytest

from awacate.testing import samples


@pytest.fixture(scope="session", autouse=True)
def _installed():
    if not find_spec("awacate_embeddings") and not os.environ.get("CI"):
        pytest.skip("run `make embeddings`")


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory, news):
    save = runpy.run_path(Path(__file__).with_name("tiny_encoder.py"))["save_tiny_encoder"]
    texts = [document.content for document in (*samples.documents(4), *news)]
    return save(tmp_path_factory.mktemp("encoder"), texts)
