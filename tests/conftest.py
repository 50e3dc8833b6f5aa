import pytest

from verify.read.parser import parse_loss
from verify.search.losses.session import LossSearch
from verify.search.workspace import Workspace


@pytest.fixture
def session():
    """Start on a loss, with so much time that a busy machine changes no verdict."""
    return lambda text: LossSearch(parse_loss(text), Workspace(3000))
