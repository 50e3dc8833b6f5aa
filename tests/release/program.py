"""A user's program, written against the first release. It calls each public function, and reads
each attribute of each result."""

from fractions import Fraction
from types import SimpleNamespace

import sympy

import verify
from theorems import declare, definitions, symbols
from theorems.analysis import notions
from verify import logic
from verify.claims.notes import Topic
from verify.experiments import search

SECONDS = 300


def has(value, names):
    assert [name for name in names.split() if not hasattr(value, name)] == []


def losses():
    squared = verify.analyze_loss(
        "(1 - z)^2", eta="3/4", theta=[Fraction(1, 2)], excess_risk=[0.01], timeout=SECONDS
    )
    assert (str(squared.loss), squared.variable) == ("(1 - z)**2", "z")
    assert squared.valid and squared.convex and squared.calibrated
    assert squared.failure is None and squared.mirror_calibrated is None
    low, high = squared.H["3/4"]
    assert low <= 0.75 <= high and high - low < 1e-6
    assert squared.psi[Fraction(1, 2)].low <= 0.25 <= squared.psi[Fraction(1, 2)].high
    assert 0.1 <= squared.excess_error[0.01] < 0.101
    forms = squared.closed_forms
    assert (str(forms.minimiser), str(forms.psi)) == ("2*eta - 1", "theta**2")
    assert forms.H.variables == {"eta"} and len(forms.minimisers) == 1
    bound = squared.risk_bound
    assert (str(bound.c), bound.s, bound.best) == ("1", 2, True)
    assert squared.recovers_probabilities and squared.link.variables == {"z"}
    assert (squared.kinks, squared.jumps, squared.symmetric) == ((), (), False)
    assert squared.lipschitz.exact is None and squared.lipschitz.enclosure.low == float("inf")
    assert str(squared.smoothness.exact) == "2"
    assert "calibrated" in squared.reasons and squared.theorems["calibrated"]
    assert squared.certificate and squared.to_json()["calibrated"] is True
    assert squared.plot().axes and "calibrated" in squared._repr_markdown_()
    assert squared.loss._repr_latex_() == r"$\left(1 - z\right)^{2}$"
    has(squared.loss, "args branches is_condition name op rewrite substitute value walk with_args")

    z = sympy.Symbol("z")
    kinked = verify.analyze_loss(sympy.Max(0, 1 + z, 1 + 2 * z), mirror=True, timeout=SECONDS)
    assert kinked.calibrated is False and bool(kinked)
    failure = kinked.failure
    assert (str(failure.eta), str(failure.score), failure.side) == ("2/3", "0", 0)
    has(
        SimpleNamespace(**kinked.to_json()),
        "loss variable valid convex calibrated witness mirror_calibrated H psi excess_error "
        "closed_forms risk_bound recovers_probabilities link kinks jumps lipschitz smoothness "
        "symmetric reasons theorems",
    )


def multiclass():
    formula = "Sum(Max(0, 1 - f[y] + f[j]), j != y)"
    pairs = verify.analyze_multiclass(formula, 3, timeout=SECONDS)
    assert (str(pairs.loss), pairs.classes, pairs.sum_to_zero) == (formula, 3, False)
    assert (pairs.calibrated, pairs.argmax_calibrated) == (False, False)
    assert pairs.admissible == {2: True, 3: False}
    for witness in (pairs.witness, pairs.argmax_witness):
        assert all(sum(p) == 1 for p in witness.distributions)
        assert len(witness.scores) == len(witness.losses) == 3
        assert witness.risk is not None and witness.is_sequence is False
        assert set(witness.to_json()) >= {"probabilities", "scores", "sequence", "losses", "risk"}
    assert set(pairs.reasons) >= {"calibrated", "argmax_calibrated"}
    assert pairs.theorems and pairs.certificate and pairs.plot().axes
    assert pairs.to_markdown("Heading").startswith("Heading")
    has(
        SimpleNamespace(**pairs.to_json()),
        "loss classes sum_to_zero calibrated argmax_calibrated admissible witness argmax_witness "
        "reasons theorems",
    )
    centred = verify.analyze_multiclass(
        formula="Sum(Max(0, 1 + f[j]), j != y)", classes=3, sum_to_zero=True, timeout=SECONDS
    )
    assert centred.calibrated and centred.argmax_calibrated and centred.witness is None


def inequalities():
    proved = verify.prove("log(1 + x) <= x", where="x > -1", timeout=SECONDS)
    assert proved and (proved.verdict, proved.witness, proved.note) == ("proved", None, "")
    assert (str(proved.statement), list(map(str, proved.conditions))) == (
        "log(1 + x) <= x",
        ["x > -1"],
    )
    assert proved.question == "log(1 + x) <= x, where x > -1" and proved.certificate
    refuted = verify.prove("x^2 > x", ["x >= 1"], timeout=SECONDS)
    assert not refuted and str(refuted.witness["x"]) == "1"
    assert set(refuted.to_json()) >= {"verdict", "statement", "where", "witness", "note"}
    try:
        verify.prove("1/2x > 0")
    except verify.InputError as error:
        assert isinstance(error, ValueError)
    else:
        raise AssertionError("an ambiguous formula was read")


def claims():
    has(
        logic,
        "BOOL FALSE REAL TRUE Claim Evidence Fact Figure Proof Q Sort StepFailed Term all_of "
        "any_of atan axiom between cited claim conjecture cosh define eq erf exists exp forall "
        "function functions if_else iff implies lam lemma log maximum minimum ne pi power "
        "primitive refutation sinh some sqrt strictly_between tanh together variables",
    )
    has(
        logic.Proof,
        "goal have show use at times obtain let fix take proving case by_contradiction same "
        "rewrite inequality counterexample note gather",
    )
    has(declare, "as_loss holds is_calibrated psi_is_at_least theorem")
    has(
        definitions,
        "loss conditional_risk wrong_sign H H_minus minimiser calibrated psi_tilde psi "
        "psi_at_least psi_inverse sign posterior joint_mean risk phi_risk finite_risk bayes_risk "
        "optimal_phi_risk excess_risk excess_phi_risk",
    )
    has(
        notions,
        "indicator unit natural greatest_lower_bound inf sup inf_predictors sup_predictors "
        "inf_vectors sup_vectors tends_to continuous_on has_derivative convex subgradient "
        "right_slope left_slope minorant envelope measurable integrable expectation "
        "limit_at_infinity limit_at_minus_infinity strictly_convex probability almost_surely "
        "nonincreasing nondecreasing everywhere_differentiable",
    )
    has(
        symbols,
        "POINT LAW RANDOM SET HALF a b c d m r s t u v w alpha delta epsilon eta theta i j k n phi "
        "g h x P f U V eta_X",
    )
    lower = declare.theorem("calibration.h-lower")
    has(lower, "id statement variables hypotheses conclusion description expected source examples")
    a = symbols.a
    assert (a.op, a.data, (a + 1).args[1].data) == ("variable", ("a", logic.REAL), 1)
    guess = logic.conjecture("program.guess", then=logic.exp(a) > a)

    @guess.attach
    def experiment(seed):
        return logic.Evidence("example", "At 0.", cases=1)

    assert experiment(0).agrees and guess.experiments == [experiment]
    assert search.examine(guess, seed=0).evidence[0].agrees
    assert search.counterexample(logic.conjecture("program.false", then=a > 0)) is not None
    assert Topic("program", "A title", "An opening.").name == "program"


if __name__ == "__main__":
    losses()
    multiclass()
    inequalities()
    claims()
    print("done")
