import pytest

from verify.read.parser import parse_loss
from verify.search.losses.session import LossSearch
from verify.search.workspace import Workspace


@pytest.fixture
def session():
    """Start on a loss, with so much time that a busy machine changes no verdict."""
    return lambda text: LossSearch(parse_loss(text), Workspace(3000))


@pytest.fixture(autouse=True, scope="session")
def cache_folder(tmp_path_factory):
    """The tests share a cache of their own, and never see the user's."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SURROGATE_VERIFY_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield
