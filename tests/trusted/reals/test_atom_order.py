"""Normal forms must be right even if two arguments have the same digest."""

from verify.trusted.reals.forms import Atom, Form, lift, product, variable


def test_atoms_with_one_digest_still_commute(monkeypatch):
    monkeypatch.setattr(Form, "digest", "collision")
    a, b = (Atom.of("atan", variable(name)) ** 1 for name in ("first_twin", "second_twin"))
    form = 3 * a * b - b * a + 1
    constant, key, powers = form.factors
    assert key == ()
    assert product(base**count for base, count in powers) * lift(int(constant)) == 2 * a * b + 1
