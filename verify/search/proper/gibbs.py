"""Prove that a loss is proper, by the theorems of theorems/proper that fit its shape."""

from fractions import Fraction
from functools import reduce

from verify.read.code.numbers import evaluate
from verify.read.code.simplifying import simplified
from verify.search.answer import Answer, settled
from verify.search.calculus.assumptions import Assumptions, by_substitution, conjunction
from verify.search.calculus.derivatives import derivative, slope
from verify.search.proper import shapes
from verify.search.proper.question import Question
from verify.search.proper.shapes import LOG_PARTITION, X, near_sample
from verify.search.tactics import derived
from verify.search.tactics.elementary import exp, log, to_term
from verify.search.tactics.language import TRUE, eq, exists, forall, lam, strictly_between
from verify.search.targets import steps
from verify.search.targets.bridge import WEIGHTS
from verify.search.targets.statements import SCORES
from verify.search.targets.steps import INDEX
from verify.search.theory import definition
from verify.trusted import expr
from verify.trusted.expr import ZERO, Expr
from verify.trusted.kernel import rules
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term, as_term, variable

_X, _SHIFT, _OTHER = to_term(X), variable("c·"), variable("j·")
_REALS, _INSIDE = lam(_X, TRUE), lam(_X, strictly_between(0, _X, 1))
_SHIFTS = sorted({Fraction(n, 4) for n in range(-80, 81)}, key=abs)


def prove_proper(question: Question) -> Answer | None:
    """None if the loss has no shape that is known to be proper. Rejected if the proof fails."""
    if question.has_one_score:
        return _binary(question)
    return _separable(question) or _pairwise(question)


def _function(formula: Expr) -> Term:
    return lam(_X, to_term(formula))


def _has_log_odds_as_best(positive: Expr, negative: Expr) -> bool:
    return near_sample(expr.exp(X) * shapes.slope(positive) + shapes.slope(negative)).is_zero


def _elicits(within: Term, weight: Term, g: Term, h: Term) -> Theorem:
    """⊢ elicits(within, weight, g, h), from the derivatives of g and h."""
    inside = within(_X)
    known = Assumptions(inside.args)
    own = derivative(known, g, _X)
    rate = slope(own)
    other = derivative(known, h, _X, -weight(_X) * rate)
    balanced = conjunction([own, other, known.prove(rate < 0)])
    for part in inside.args:
        given = rules.conjunct(rules.assume(inside), part)
        balanced = rules.modus_ponens(rules.discharge(part, balanced), given)
    values = {"A": within, "w": weight, "g": g, "h": h, "slope": lam(_X, rate)}
    law = steps.cited("proper.slopes", **values)
    interval, rising, _ = law.formula.args[0].args
    order = [_plainly(interval), _plainly(rising)]
    return steps.detach(law, *order, steps.for_all([_X], balanced, [inside]))


def _plainly(formula: Term) -> Theorem:
    def prove(known: Assumptions, goal: Term) -> Theorem:
        return rules.decide(goal) if goal == TRUE else known.prove(goal)

    return Assumptions().introducing(formula, prove)


def _binary(question: Question) -> Answer | None:
    (name,) = question.problem.scores
    negative, positive = (loss.substitute({name: X}) for loss in question.problem.surrogate)
    if not _has_log_odds_as_best(positive, negative):
        return None
    g, h, Psi = _function(positive), _function(negative), question.Psi
    sides = eq(Psi(SCORES, 1), g(SCORES(0))) & eq(Psi(SCORES, 0), h(SCORES(0)))
    two_sided = steps.for_all([SCORES], rules.decide(sides))
    proof = steps.cited("proper.binary", two_sided, _elicits(_REALS, exp, g, h), Psi=Psi, g=g, h=h)
    return settled(question.proper, proof, "the risk falls up to the log-odds, and rises after")


def _each_loss(question: Question, formula: Term, equations: list[list[Theorem]]) -> Theorem:
    """⊢ ∀f. the loss for each label is the formula there, once each label's equations are used."""
    known, holds = Assumptions(), lam(INDEX, eq(question.Psi(SCORES, INDEX), formula(INDEX)))
    cases = []
    for y, loss in enumerate(question.losses()):
        looked_up = steps.lookup(question.losses(), y)
        plain = by_substitution(eq(loss, formula(y)), equations[y], known.prove)
        context = lam(_OTHER, eq(_OTHER, formula(y)))
        same = rules.modus_ponens(rules.congruence(context, *looked_up.formula.args), looked_up)
        cases.append(rules.modus_ponens(same, plain))
    return steps.for_all([SCORES], steps.each(question.size, holds, *cases))


def _reaches(question: Question, shift: Term, *also: tuple[Term, Theorem]) -> Theorem:
    """⊢ for each q, some shift makes log q allowed, and meets the other conditions in `_SHIFT`."""
    allowed = question.C(lam(_OTHER, log(WEIGHTS(_OTHER)) + _SHIFT))
    goal = exists(_SHIFT, allowed, *(condition for condition, _ in also))
    parts = [rules.decide(lam(_SHIFT, allowed)(shift)), *(proof for _, proof in also)]
    example = derived.exhibit(goal, [shift], conjunction(parts))
    return steps.for_all([WEIGHTS], example, [question.full_support()])


def _centre(question: Question) -> Term:
    return -reduce(Term.__add__, map(log, question.weights())) / question.size


def _separable(question: Question) -> Answer | None:
    shape = shapes.in_softmax(question.problem)
    if shape is None or not (shape.softmax and shape.softmax.is_plain):
        return None
    own, every, constrained = shape.own[0], shape.every[0], bool(question.problem.constraints)
    # The probabilities add up to 1, so a multiple of them may move from one part to the other.
    multiplier = near_sample(-shapes.slope(own) - shapes.slope(every) / expr.exp(X))
    if multiplier.variables or len({*shape.own}) > 1 or (constrained and shape.rest != ZERO):
        return None
    parts = own - multiplier.expr, every + multiplier.expr * expr.exp(X)
    g, h = (_function(simplified(part.substitute({X.name: expr.log(X)}))) for part in parts)
    R = _function(shape.rest.substitute({LOG_PARTITION.name: X}))
    least = min(_SHIFTS, key=lambda c: evaluate(shape.rest, {LOG_PARTITION.name: float(c)}))
    shift = _centre(question) if constrained else as_term(least)
    lowest = forall(_X, R(_SHIFT) <= R(_X))
    reaches = _reaches(question, shift, (lowest, _plainly(lam(_SHIFT, lowest)(shift))))

    softmax, whole = question.link(SCORES), question.partition.formula.args[0]
    added = steps.total(question.size, lam(_OTHER, h(softmax(_OTHER))))
    formula = lam(INDEX, g(softmax(INDEX)) + (added.formula.args[0] + R(log(whole))))
    written = [added, *map(question.link_at, range(question.size)), question.partition]
    separable = _each_loss(question, formula, [written] * question.size)
    premises = rules.decide(question.K >= 2), separable, _elicits(_INSIDE, lam(_X, _X), g, h)
    proof = steps.cited("proper.separable", *premises, reaches, **question.setting, g=g, h=h, R=R)
    reason = "the risk has one term for each class, which is least where its softmax is p"
    return settled(question.proper, proof, reason)


def _pairwise(question: Question) -> Answer | None:
    part = shapes.pairwise_part(question.problem)
    if part is None or not _has_log_odds_as_best(part, part.substitute({X.name: -X})):
        return None
    phi, size = _function(part), question.size
    terms = lam([INDEX, _OTHER], phi(SCORES(INDEX) - SCORES(_OTHER)))
    formula = lam(INDEX, definition("total")(size, terms(INDEX)) + -phi(0))
    sums = _each_loss(question, formula, [[steps.total(size, terms(y))] for y in range(size)])
    premises = rules.decide(question.K >= 2), sums, _elicits(_REALS, exp, phi, lam(_X, phi(-_X)))
    reaches = _reaches(question, _centre(question))
    proof = steps.cited(
        "proper.pairwise", *premises, reaches, **question.setting, phi=phi, b=-phi(0)
    )
    reason = "the risk has one term for each pair of classes, which is least at their log-odds"
    return settled(question.proper, proof, reason)
