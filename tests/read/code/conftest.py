import pytest

from verify.read.code.simplifying import simplified
from verify.read.code.tracing import read_code
from verify.read.parser import parse_term


@pytest.fixture
def traces_to():
    """Whether the loss for each label, from the first, is the formula given."""

    def check(loss, labels, framework, *formulas):
        classes = 2 if labels in ("binary", "sign") else 3
        found = read_code(loss, classes, labels, framework).losses[: len(formulas)]
        texts = (text.replace("S", "(exp(f0) + exp(f1) + exp(f2))") for text in formulas)
        assert found == tuple(simplified(parse_term(text)) for text in texts)

    return check
