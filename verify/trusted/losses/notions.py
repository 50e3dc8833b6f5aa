"""The notions that the loss checker speaks of, as the kernel's terms.

Under any other definition, whatever its name, the checker's word means nothing.
"""

from fractions import Fraction

from verify.trusted.kernel.terms import BOOL, REAL, Term, bind, constant, function, make, variable

_a, _b, _m, _t, _w, _z, _eta = map(variable, ("a", "b", "m", "t", "w", "z", "eta"))
_g, _phi = (variable(name, function(REAL, REAL)) for name in ("g", "phi"))
_A = variable("A", function(REAL, BOOL))


def _over(op: str, *parts: Term) -> Term:
    """The last part, with each of the variables before it bound."""
    return bind(op, parts[0], _over(op, *parts[1:])) if parts[1:] else parts[0]


def _define(name: str, *parts: Term) -> Term:
    value = _over("lambda", *parts)
    return constant(name, value.sort, value)


def _all(var: Term, condition: Term, body: Term) -> Term:
    return bind("forall", var, make("implies", condition, body))


_unit = _define("unit", _t, make("<=", 0, _t) & (_t <= 1))
_below = _all(_t, _A(_t), _m <= _t) & _all(_b, _all(_t, _A(_t), _b <= _t), _b <= _m)
_greatest_below = _define("greatest_lower_bound", _A, _m, _below)
_values = bind("lambda", _w, bind("exists", _z, _A(_z) & make("=", _w, _g(_z))))
_inf = _define("inf", _A, _g, bind("choice", _m, _greatest_below(_values, _m)))
_sup = _define("sup", _A, _g, -_inf(_A, bind("lambda", _z, -_g(_z))))
_minorant = _define("minorant", _g, _a, _b, _all(_t, _unit(_t), _a + _b * _t <= _g(_t)))
_lines = _over("exists", _a, _b, _minorant(_g, _a, _b) & make("=", _w, _a + _b * _t))
_envelope = _define("envelope", _g, _t, _sup(bind("lambda", _w, _lines), bind("lambda", _w, _w)))
_risk = _define("conditional_risk", _phi, _eta, _a, _eta * _phi(_a) + (1 - _eta) * _phi(-_a))
_wrong = _define("wrong_sign", _eta, _a, _a * (2 * _eta - 1) <= 0)
_H = _define("H", _phi, _eta, _inf(bind("lambda", _a, make("true")), _risk(_phi, _eta)))
_H_minus = _define("H_minus", _phi, _eta, _inf(_wrong(_eta), _risk(_phi, _eta)))
_gap = _define("psi_tilde", _phi, _t, _H_minus(_phi, (1 + _t) / 2) - _H(_phi, (1 + _t) / 2))
_psi = _define("psi", _phi, _t, _envelope(_gap(_phi), _t))
_chord = _g(_w * _a + (1 - _w) * _b) <= _w * _g(_a) + (1 - _w) * _g(_b)
_off_centre = _unit(_eta) & ~make("=", _eta, Fraction(1, 2))

LOSS = _define("loss", _phi, bind("forall", _a, _phi(_a) >= 0))
CONVEX = _define("convex", _g, _over("forall", _a, _b, _all(_w, _unit(_w), _chord)))
CALIBRATED = _define(
    "calibrated", _phi, _all(_eta, _off_centre, _H_minus(_phi, _eta) > _H(_phi, _eta))
)
PSI_AT_LEAST = _define("psi_at_least", _phi, _g, _all(_t, _unit(_t), _psi(_phi, _t) >= _g(_t)))
