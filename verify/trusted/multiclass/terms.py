"""A normal form, in which different spellings of one loss become the same tree.

Each rule keeps the value at every point where its input is defined. The result may be defined at
more points, so a formula's domain is always judged before it is tidied.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from operator import mul

from verify.trusted.expr import ONE, RELATIONS, ZERO, Expr, apply, exp, log, num, rational_value

Terms = Mapping[Expr, Fraction]
"""A sum of monomials with rational coefficients. The constant term has the monomial 1."""

_CACHE = 1 << 16
_MOST_EXPANDED = 6
_LARGEST_DIVISOR = 100


def tidy(node: Expr) -> Expr:
    if node.op in RELATIONS:
        return node.with_args(tidy(node.args[0] - node.args[1]), ZERO)
    if node.is_condition:
        return node.with_args(*map(tidy, node.args))
    return build(terms(node))


def total(parts: Sequence[Expr]) -> Expr:
    """The sum, as a balanced tree: a long chain would exhaust Python's stack."""
    if len(parts) <= 1:
        return parts[0] if parts else ZERO
    middle = len(parts) - 1 if len(parts) <= 8 else len(parts) // 2
    return total(parts[:middle]) + total(parts[middle:])


def build(parts: Terms) -> Expr:
    return total(
        [
            num(parts[key]) if key == ONE else key if parts[key] == 1 else parts[key] * key
            for key in sorted(parts, key=_text)
        ]
    )


def readable(node: Expr) -> Expr:
    """A tidy term as a person would write it, with minus signs for negative coefficients."""

    def step(part: Expr) -> Expr:
        if part.op == "mul" and part.args[0].op == "num" and (factor := part.args[0].value) < 0:
            return -part.args[1] if factor == -1 else -(-factor * part.args[1])
        if part.op == "add" and part.args[1].op == "neg":
            return part.args[0] - part.args[1].args[0]
        if part.op == "add" and part.args[1].op == "num" and part.args[1].value < 0:
            return part.args[0] - -part.args[1].value
        return part

    return node.rewrite(step)


def pivoted(node: Expr) -> Expr:
    """A tidy term with one argument taken out of each maximum, and one exponential out of each
    sum under a logarithm or a power: log(exp(a) + exp(b)) then agrees with a + log(1 + exp(b - a)).
    """

    def pivot(part: Expr) -> Expr:
        if part.op == "max":
            least = _least([terms(argument) for argument in part.args])
            return least + apply("max", *(argument - least for argument in part.args))
        if part.op not in ("log", "pow") or len(summands := terms(part.args[0])) < 2:
            return part
        least = _least([_exponent(key) for key in summands])
        rest = tidy(part.args[0] * exp(-least))
        if part.op == "log":
            return least + log(rest)
        return exp(least * part.args[1]) * rest ** part.args[1] if least != ZERO else part

    return tidy(tidy(node).rewrite(pivot))


def _least(sums: Sequence[Terms]) -> Expr:
    """The first in an order that adding one term to all of them does not change."""
    keys = sorted({key for parts in sums for key in parts}, key=_text)
    return build(min(sums, key=lambda parts: [parts.get(key, 0) for key in keys]))


def factors(monomial: Expr) -> dict[Expr, int]:
    """The factors of a monomial, with their integer exponents."""
    if monomial.op == "mul":
        return factors(monomial.args[0]) | factors(monomial.args[1])
    if monomial.op == "pow":
        base, exponent = monomial.args
        if exponent.op == "num" and exponent.value.denominator == 1:
            return {base: int(exponent.value)}
    return {} if monomial == ONE else {monomial: 1}


def multiplied_out(node: Expr) -> Terms:
    """The terms, with small powers and products of sums multiplied out."""
    result: list[tuple[Fraction, Terms]] = []
    for monomial, coefficient in terms(node).items():
        product: Terms = {ONE: Fraction(1)}
        for base, count in factors(monomial).items():
            if base.op == "add" and 0 < count <= _MOST_EXPANDED:
                product = reduce(_distribute, [multiplied_out(base)] * count, product)
            else:
                product = _distribute(product, terms(base**count))
        result.append((coefficient, product))
    return _combine(result)


@lru_cache(_CACHE)
def terms(node: Expr) -> Terms:
    one = Fraction(1)
    if node.op == "num":
        return {ONE: node.value} if node.value else {}
    if node.op == "piecewise" or not node.args:
        return {node.with_args(*map(tidy, node.args)): one}
    parts = [terms(argument) for argument in node.args]
    a, b = parts[0], parts[-1]
    match node.op:
        case "add" | "sub":
            return _combine([(one, a), (one if node.op == "add" else -one, b)])
        case "neg":
            return _negative(a)
        case "mul":
            return _product(a, b)
        case "div":
            return _product(a, _power(b, {ONE: -one}))
        case "pow":
            return _power(a, b)
        case "sqrt":
            return _power(a, {ONE: one / 2})
        case "exp":
            return _exp(a)
        case "log":
            return _log(a)
        case "abs":
            return _maximum([a, _negative(a)])
        case "max":
            return _maximum(parts)
        case "min":
            return _negative(_maximum([_negative(part) for part in parts]))
    return {node.with_args(build(a)): one}


@lru_cache(_CACHE)
def _text(node: Expr) -> str:
    return f"{node.op}({node.name}{node.value or ''}{','.join(map(_text, node.args))})"


def _combine(weighted: Iterable[tuple[Fraction, Terms]]) -> Terms:
    result: dict[Expr, Fraction] = {}
    for weight, parts in weighted:
        for key, coefficient in parts.items():
            result[key] = result.get(key, 0) + weight * coefficient
    return {key: coefficient for key, coefficient in result.items() if coefficient}


def _negative(parts: Terms) -> Terms:
    return {key: -coefficient for key, coefficient in parts.items()}


def _shared(sums: Sequence[Terms]) -> Terms:
    return {key: c for key, c in sums[0].items() if all(s.get(key) == c for s in sums)}


def _monomial(powers: Iterable[tuple[Expr, int]]) -> Expr:
    """The product, with all its exponentials merged into one."""
    counts: dict[Expr, int] = {}
    exponents = []
    for base, count in powers:
        if base.op == "exp":
            exponents.append((Fraction(count), terms(base.args[0])))
        else:
            counts[base] = counts.get(base, 0) + count
    if exponent := _combine(exponents):
        counts[exp(build(exponent))] = 1
    kept = [b if counts[b] == 1 else b ** counts[b] for b in sorted(counts, key=_text) if counts[b]]
    return reduce(mul, kept) if kept else ONE


def _distribute(a: Terms, b: Terms) -> Terms:
    return _combine(
        (c * d, _as_terms(_monomial([*factors(m).items(), *factors(n).items()])))
        for m, c in a.items()
        for n, d in b.items()
    )


def _as_terms(monomial: Expr) -> Terms:
    return terms(monomial) if monomial.op == "add" else {monomial: Fraction(1)}


def _exponent(monomial: Expr) -> Terms:
    return next((terms(base.args[0]) for base in factors(monomial) if base.op == "exp"), {})


def _without_exponential(parts: Terms) -> tuple[Terms, Terms]:
    """Write a sum as exp(a) * b, with as much in a as all the terms share."""
    exponents = [_exponent(key) for key in parts]
    shared = _shared(exponents) if exponents else {}
    if not shared:
        return {}, parts
    return shared, _distribute({exp(build(_negative(shared))): Fraction(1)}, parts)


def _as_product(parts: Terms) -> tuple[Fraction, list[tuple[Expr, int]]]:
    shared, rest = _without_exponential(parts)
    outside = [(exp(build(shared)), 1)]
    if len(rest) > 1:
        # So that (a - b)**2 and (2*b - 2*a)**2 share a monomial.
        lead = rest[min(rest, key=_text)]
        scale = lead if all(key.op == "var" for key in rest) else Fraction(1)
        return scale, [*outside, (build(_combine([(1 / scale, rest)])), 1)]
    ((monomial, coefficient),) = rest.items()
    return coefficient, [*outside, *factors(monomial).items()]


def _is_scalar(parts: Terms) -> bool:
    """Constants, and a lone exponential, are multiplied into a sum. Other factors are not."""
    varying = [base for key in parts for base in factors(key) if base.variables]
    return not varying or (len(parts) == 1 and all(base.op == "exp" for base in varying))


def _product(a: Terms, b: Terms) -> Terms:
    if _is_scalar(a) or _is_scalar(b):
        return _distribute(a, b)
    (c, left), (d, right) = _as_product(a), _as_product(b)
    return _combine([(c * d, _as_terms(_monomial([*left, *right])))])


def _power(base: Terms, exponent: Terms) -> Terms:
    one, power = Fraction(1), build(exponent)
    if not base and power.op == "num" and power.value > 0:
        return {}
    if power == ONE:
        return base
    if base and power.op == "num" and power.value.denominator == 1:
        coefficient, powers = _as_product(base)
        monomial = _monomial((b, count * int(power.value)) for b, count in powers)
        return _combine([(rational_value(num(coefficient) ** power) or one, _as_terms(monomial))])
    shared, rest = _without_exponential(base)
    if set(rest) == {ONE} and rest[ONE] > 0 and (power.variables or rest[ONE] == 1):
        return _exp(_product(exponent, _log(base)))
    return _distribute(_exp(_product(exponent, shared)), {build(rest) ** power: one})


def _exp(exponent: Terms) -> Terms:
    whole = {key: c for key, c in exponent.items() if key.op == "log" and c.denominator == 1}
    rest = {key: c for key, c in exponent.items() if key not in whole}
    result: Terms = {exp(build(rest)) if rest else ONE: Fraction(1)}
    for key, count in whole.items():
        result = _product(result, _power(terms(key.args[0]), {ONE: count}))
    return result


def _is_positive(parts: Terms) -> bool:
    return bool(parts) and all(
        c > 0
        and all(b.op == "exp" or (b.op == "add" and _is_positive(terms(b))) for b in factors(m))
        for m, c in parts.items()
    )


def _log(argument: Terms) -> Terms:
    one = Fraction(1)
    shared, rest = _without_exponential(argument)
    logarithms: list[tuple[Fraction, Terms]] = [(one, {log(build(rest)): one})]
    if len(rest) == 1 and _is_positive(rest):
        ((monomial, coefficient),) = rest.items()
        logarithms = [(Fraction(n), {log(base): one}) for base, n in factors(monomial).items()]
        for side, integer in ((one, coefficient.numerator), (-one, coefficient.denominator)):
            logarithms += [(side, {log(factor): one}) for factor in _small_factors(integer)]
    return _combine([(one, shared), *logarithms])


def _small_factors(integer: int) -> Iterator[int]:
    """Factors whose product is the integer, so that log(6) cancels log(2) + log(3)."""
    for divisor in range(2, _LARGEST_DIVISOR):
        while integer % divisor == 0:
            integer //= divisor
            yield divisor
    if integer > 1:
        yield integer


def _maximum(arguments: Sequence[Terms]) -> Terms:
    one = Fraction(1)
    shared = _shared(arguments)
    rests = {build(_combine([(one, a), (-one, shared)])) for a in arguments}
    numbers = [rest.value for rest in rests if rest.op == "num"]
    kept = sorted((r for r in rests if r.op != "num" or r.value == max(numbers)), key=_text)
    largest = terms(kept[0]) if len(kept) == 1 else {apply("max", *kept): one}
    return _combine([(one, shared), (one, largest)])
