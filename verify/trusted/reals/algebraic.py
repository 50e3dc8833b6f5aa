"""Sign conditions as a problem of real algebra, with a fresh variable for each atom.

Every assertion is true of the atoms' real values, so if the problem is unsatisfiable then no
point meets the conditions.
"""

import math
from collections.abc import Sequence
from fractions import Fraction

from verify.trusted.errors import Rejected
from verify.trusted.reals.forms import Atom, Form, to_fraction
from verify.trusted.reals.intervals import enclose
from verify.trusted.reals.polynomials import Exponent, Polynomial, ordered
from verify.trusted.reals.signs import Signs

_HIGHEST_DEGREE = 120
_COMPARISONS = {-1: "<", 0: "=", 1: ">"}


class AlgebraicSystem:
    """`text` is the SMT-LIB. `names[atom]` stands for the atom to the power `steps[atom]`."""

    def __init__(self, conditions: Sequence[tuple[Form, Signs]]) -> None:
        forms = [form for form, _ in conditions]
        for form in forms:
            forms += [
                a.argument for a in form.atoms if a.kind == "root" and a.argument not in forms
            ]
        present = {atom for form in forms for atom in form.atoms}
        # The sign of an exp, log, atan or erf is tied to its argument's, where that adds no atom.
        self._linked = {a for a in present if a.variables and set(a.argument.atoms) <= present}
        atoms = sorted(present, key=lambda atom: atom.order)
        forms += [atom.argument for atom in atoms if atom in self._linked]
        self.names = {atom: f"v{position}" for position, atom in enumerate(atoms)}
        self.steps = {atom: _step(atom, forms) for atom in atoms}
        assertions = [law for atom in atoms for law in self._laws(atom)]
        assertions += [self._has_sign(form, known) for form, known in conditions]
        self.text = "\n".join(
            [f"(declare-const {name} Real)" for name in self.names.values()]
            + [f"(assert {assertion})" for assertion in assertions]
        )

    def _laws(self, atom: Atom) -> list[str]:
        name, step, inner = self.names[atom], self.steps[atom], atom.argument
        laws = [f"(> {name} 0)"] if atom.kind in ("exp", "root") or step != 1 else []
        if atom.kind == "root":
            top, bottom = self._quotient(inner)
            laws.append(f"(= (* {bottom} {self._power(atom, 1)}) {top})")
        elif not atom.variables:
            low, high = enclose((atom**step).expr, {}, 64).fractions()
            for relation, end in ((">=", low), ("<=", high)):
                if (
                    end is not None
                    and end.numerator.bit_length() + end.denominator.bit_length() < 999
                ):
                    laws.append(f"({relation} {name} {_number(end)})")
        elif atom.kind in ("exp", "log", "atan", "erf") and atom in self._linked:
            value = f"(- {name} 1)" if atom.kind == "exp" else name
            top, bottom = self._quotient(inner)
            like = f"(* {bottom} {f'(- {top} {bottom})' if atom.kind == 'log' else top})"
            laws += [f"(= ({sign} {value} 0) ({sign} {like} 0))" for sign in "<>"]
        if atom.kind in ("sin", "cos"):
            pair = [Atom.of(kind, inner) for kind in ("sin", "cos")]
            squares = [self._power(wave, 2) for wave in pair if wave in self.names]
            laws.append(f"({'=' if squares[1:] else '<='} {_joined('+', squares)} 1)")
        return laws

    def _has_sign(self, form: Form, known: Signs) -> str:
        top, bottom = self._quotient(form)
        value = top if bottom == "1" else f"(* {top} {bottom})"
        excluded = [f"(not ({_COMPARISONS[s]} {value} 0))" for s in (-1, 0, 1) if s not in known]
        return f"(and (not (= {bottom} 0)) true {' '.join(excluded)})"

    def _quotient(self, form: Form) -> tuple[str, str]:
        """A numerator and a nonzero denominator, both without negative powers."""
        keys = [dict(key) for key in (*form.top, *form.bottom)]
        shift = {atom: -min(0, *(key.get(atom, 0) for key in keys)) for atom in form.atoms}
        return self._sum(form.top, shift), self._sum(form.bottom, shift)

    def _sum(self, polynomial: Polynomial, shift: dict[Atom, Exponent]) -> str:
        terms = []
        for key, coefficient in ordered(polynomial):
            exponents = {atom: dict(key).get(atom, 0) + extra for atom, extra in shift.items()}
            powers = [self._power(atom, q) for atom, q in exponents.items() if q]
            terms.append(_joined("*", [_number(to_fraction(coefficient)), *powers]))
        return _joined("+", terms or ["0"])

    def _power(self, atom: Atom, exponent: Exponent) -> str:
        degree = exponent / self.steps[atom]
        if degree.denominator != 1 or not 0 < degree <= _HIGHEST_DEGREE:
            raise Rejected("the degree is too high for the solver")
        return _joined("*", [self.names[atom]] * int(degree))


def _step(atom: Atom, forms: Sequence[Form]) -> Fraction:
    exponents = [dict(key).get(atom, 0) for form in forms for key in (*form.top, *form.bottom)]
    denominator = math.lcm(*(exponent.denominator for exponent in exponents))
    stride = math.gcd(*(int(q * denominator) for q in exponents)) if atom.kind == "exp" else 1
    return Fraction(stride, denominator)


def _joined(operator: str, parts: Sequence[str]) -> str:
    return parts[0] if len(parts) == 1 else f"({operator} {' '.join(parts)})"


def _number(value: Fraction) -> str:
    if value < 0:
        return f"(- {_number(-value)})"
    return str(value) if value.denominator == 1 else f"(/ {value.numerator} {value.denominator})"
