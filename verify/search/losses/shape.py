"""Look for the evidence about convexity, symmetry and Lipschitz constants."""

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any

from flint import fmpq

from verify.search.losses.derive import simpler_constant
from verify.search.losses.layout import find_layout
from verify.search.losses.refine import Finding, Refiner, centre_of, simplest
from verify.search.losses.witness import exact_zeros
from verify.search.reals.tables import sign_table
from verify.trusted.errors import Rejected
from verify.trusted.expr import ZERO, Expr, num, rational_value, to_json
from verify.trusted.losses.curve import END, START, Arc
from verify.trusted.losses.junctions import derivatives, junction_names, junctions
from verify.trusted.losses.numbers import Q, bounds, bounds_on, finite_bounds, fraction, tidy
from verify.trusted.losses.shape import convex_parts
from verify.trusted.reals.calculus import derivative

# A longer exact constant tells a reader less than its digits do.
_LONGEST = 30


def samples(piece: Arc, depth: int) -> list[Fraction]:
    """Simple points across a piece, the simplest first."""
    spans, points = [piece.inner], []
    for _ in range(depth):
        centres = [centre_of(*span) for span in spans]
        points += centres
        pairs = zip(spans, centres, strict=True)
        spans = [half for (low, high), c in pairs for half in ((low, c), (c, high))]
    return points


def sharp_points(piece: Arc) -> list[Fraction]:
    """Points at every scale around the zeros of linear subterms, where a narrow dip would lie."""
    zeros = set()
    for node in (node for term in piece.terms for node in term.walk()):
        if node.op in ("add", "sub") and node.variables:
            slope = rational_value(derivative(node, piece.name))
            start = rational_value(node.substitute({piece.name: 0})) if slope else None
            if slope and start is not None:
                zeros.add(-start / slope)
    steps = [k / Fraction(10) ** digits for digits in (*range(1, 16), 0, -1) for k in (0, 1, -1)]
    low, high = piece.inner
    points = dict.fromkeys(zero + step for zero in sorted(zeros) for step in steps)
    return [point for point in points if low < point and (high is None or point < high)]


def find_convexity(refiner: Refiner) -> Iterator[Finding]:
    curve = refiner.curve
    for name in junction_names(curve):
        yield {"rule": "witness", "joint": list(name)}
    smooth = [piece for piece in curve.pieces if piece.smooth and not piece.straight]
    for piece in smooth:
        yield from _chords_at(piece, [*samples(piece, 4), *sharp_points(piece)])
    for piece in curve.pieces:
        if not piece.smooth:
            yield from _chords_around(piece, samples(piece, 1 if piece.high else 5))
    yield {"rule": "proof", "parts": None}
    if convex_parts(curve.loss):
        layouts = [find_layout(term, curve.name) for term in _leaves(curve.loss)]
        yield {"rule": "proof", "parts": layouts}
    for piece in smooth:
        yield from _chords_at(piece, samples(piece, 8))
        for bend in derivatives(piece, 2):
            for cell in sign_table(bend, curve.name, piece.low, piece.high) or ():
                if cell.sign == -1 and cell.low is not None and cell.low != cell.high:
                    high = None if cell.high is None else fraction(bounds(cell.high)[0])
                    yield from _chords_at(piece, [centre_of(fraction(bounds(cell.low)[1]), high)])
    for piece in smooth:
        yield from _chords_at(piece, _concave_points(piece))


def _leaves(term: Expr) -> list[Expr]:
    parts = convex_parts(term)
    if not parts:
        return [term] if term.variables else []
    return [leaf for part in parts for leaf in _leaves(part)]


def _concave_points(piece: Arc) -> Iterator[Fraction]:
    """Points in the cells where intervals cannot rule out φ″ < 0, which leads to a narrow dip."""
    for bend in derivatives(piece, 2):
        spans = [piece.inner]
        for _ in range(80):
            lows = [(bounds_on(bend, piece.name, *span)[0], span) for span in spans]
            doubtful = [pair for pair in lows if pair[0] is None or pair[0] < 0]
            doubtful.sort(key=lambda pair: (pair[0] is not None, pair[0] or 0))
            spans = []
            for _, (low, high) in doubtful[:12]:
                if low < 2**256 and (high is None or high > 2**-256):
                    yield (centre := centre_of(low, high))
                    spans += [(low, centre), (centre, high)]


def _chords_at(piece: Arc, points: Any) -> Iterator[Finding]:
    """Chords around the points where the second derivative is negative."""
    bends = derivatives(piece, 2)
    for point in points:
        for sign, bend in zip((-1, 1), bends[::-1], strict=True):
            most = bounds_on(bend, piece.name, point, point)[1]
            if most is not None and most < 0:
                yield from _chords(sign * point)


def _chords_around(piece: Arc, points: list[Fraction]) -> Iterator[Finding]:
    for point in points:
        for sign in (-1, 1):
            yield from _chords(sign * Fraction(f"{float(point):.14g}"), deepest=12)


def _chords(centre: Fraction, deepest: int = 40) -> Iterator[Finding]:
    for digits in range(0, deepest, 2):
        step = Fraction(1, 10**digits)
        yield {"rule": "witness", "chord": [str(centre + k * step) for k in (-1, 0, 1)]}


def find_symmetry(refiner: Refiner) -> Iterator[Finding]:
    curve = refiner.curve
    total = curve.terms[0] + curve.terms[1]
    origin = bounds(total.substitute({curve.name: ZERO}))
    points = [num(point) for piece in curve.pieces for point in samples(piece, 3)]
    points += [piece.low for piece in curve.pieces]
    for point in sorted(points, key=lambda point: len(str(point))):
        low, high = bounds(total.substitute({curve.name: point}))
        if _less(origin[1], low) or _less(high, origin[0]):
            yield {"rule": "sum", "differs": to_json(point)}
    yield {"rule": "sum", "differs": None}
    for cell in sign_table(total - total.substitute({curve.name: ZERO}), curve.name, ZERO) or ():
        if cell.sign and cell.low is not None:
            high_end = None if cell.high is None else fraction(bounds(cell.high)[0])
            inside = num(centre_of(fraction(bounds(cell.low)[1]), high_end))
            yield {"rule": "sum", "differs": to_json(cell.low if cell.low == cell.high else inside)}


def _less(a: Q | None, b: Q | None) -> bool:
    return a is not None and b is not None and bool(a < b)


def find_modulus(refiner: Refiner, order: int) -> Iterator[Finding]:
    """The largest |φ′| or |φ″| among the ends of pieces and the interior peaks."""
    yield {"rule": "peak", "peak": None, "bound": None}  # Enough at a jump, or a kink.
    peaks: list[tuple[Q, bool, list[Any]]] = []
    for index, piece in enumerate(refiner.curve.pieces):
        for side, term in enumerate(derivatives(piece, order) if piece.smooth else ()):
            for end in (START, END):
                value = piece.limit(term, end)
                if isinstance(value, float):
                    yield {"rule": "peak", "peak": [index, side, end], "bound": None}
                    return
                peaks.append((abs(finite_bounds(value)[0]), True, [index, side, end]))
            if term.variables:
                size, point = _interior_peak(piece, term)
                # Within rounding, an end wins over a point beside it.
                peaks.append((size - size / 10**40, False, [index, side, str(point)]))
    junctions(refiner.curve)  # No bound is accepted unless they are all known.
    size, at_end, peak = max(peaks, key=lambda entry: entry[0])
    if at_end:
        yield {"rule": "peak", "peak": peak, "bound": None}
    else:
        piece = refiner.curve.pieces[peak[0]]
        term = derivatives(piece, order)[peak[1]]
        for exact in _exact_peaks(piece, term, Fraction(peak[2])):
            value = tidy(abs(term.substitute({piece.name: exact})))
            if _LONGEST < len(str(value)) <= 3 * _LONGEST:
                with suppress(Rejected):
                    value = simpler_constant(value)
            if len(str(value)) <= _LONGEST:
                yield {"rule": "peak", "peak": [*peak[:2], to_json(exact)], "bound": to_json(value)}
    digits = 6 - math.floor(math.log10(fraction(size))) if size > 0 else 0
    unit = Fraction(10) ** -digits
    yield {"rule": "peak", "peak": peak, "bound": str((fraction(size) // unit + 2) * unit)}


def _interior_peak(piece: Arc, term: Expr) -> tuple[Q, Fraction]:
    """A point where |term| is nearly largest: the best of a sample, then a ternary search."""

    def size(point: Fraction) -> Q:
        low, high = bounds_on(term, piece.name, point, point)
        return fmpq(0) if low is None or high is None else max(low, -high)

    points = sorted(samples(piece, 5))
    best = max(range(len(points)), key=lambda index: size(points[index]))
    if best in (0, len(points) - 1):
        return size(points[best]), points[best]
    low, high = points[best - 1], points[best + 1]
    for _ in range(40):
        a, b = (centre_of(low, (low + high) / 2), centre_of((low + high) / 2, high))
        low, high = (low, b) if size(a) > size(b) else (a, high)
    point = simplest(low, high)
    return size(point), point


def _exact_peaks(piece: Arc, term: Expr, near: Fraction) -> list[Expr]:
    """The stationary point of `term` nearest to `near`, if it has a closed form."""
    roots = exact_zeros(derivative(term, piece.name), piece)
    return sorted(roots, key=lambda root: abs(fraction(bounds(root)[0]) - near))[:1]
