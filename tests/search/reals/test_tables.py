from verify.read.parser import parse_term
from verify.search.reals.tables import pieces, sign_table
from verify.trusted.expr import ZERO, rational_value


def rows(cells):
    return [tuple(None if entry is None else str(entry) for entry in cell) for cell in cells]


def test_pieces_and_their_joints():
    assert rows(pieces(parse_term("Min(exp(-x), 2) + |x^2|"), "x")) == [
        (None, "-log(2)", "2 + x**2", None),
        ("-log(2)", "-log(2)", "exp(-x) + x**2", None),
        ("-log(2)", None, "exp(-x) + x**2", None),
    ]


def test_a_piece_may_be_one_point():
    cells = pieces(parse_term("5 if x == 1 else x"), "x", ZERO)
    assert [str(cell.term) for cell in cells] == ["x", "5", "x"]


def test_signs_with_an_undefined_part_and_a_double_zero():
    cells = sign_table(parse_term("x*log(x) + 1/e"), "x")
    assert [cell.sign for cell in cells] == [None, None, 1, 0, 1]
    assert str(cells[3].low) == "exp(-1)"


def test_a_zero_without_a_closed_form_is_fenced():
    cells = sign_table(parse_term("exp(x) - x - 2"), "x", ZERO)
    assert [cell.sign for cell in cells] == [-1, -1, None, 1, 1]
    low, high = rational_value(cells[2].low), rational_value(cells[2].high)
    assert 1.14619322062 < low < high < 1.14619322063


def test_a_second_variable_gives_no_table():
    assert sign_table(parse_term("x - y"), "x") is None
