import pytest

from verify.formulas.parser import parse_loss
from verify.losses.session import Session


@pytest.fixture
def session():
    """Start on a loss, with so much time that a busy machine changes no verdict."""
    return lambda text: Session(parse_loss(text), timeout=3000)
