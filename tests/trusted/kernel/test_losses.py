"""The loss checker's word counts only for the loss, and the definitions, that it spoke of."""

import json

import pytest

from theorems.analysis.notions import convex
from theorems.declare import as_loss
from theorems.definitions import calibrated, loss, psi_at_least
from theorems.symbols import alpha, b, phi, theta
from verify.logic import FALSE, define, lam
from verify.search.losses.decisions import decide_calibration, decide_psi_bound
from verify.search.workspace import Workspace
from verify.trusted.certificates.acceptance import citations
from verify.trusted.errors import Rejected
from verify.trusted.kernel import rules
from verify.trusted.kernel.elementary import to_expr
from verify.trusted.losses import notions
from verify.trusted.losses.bridge import analysis

SQUARED = as_loss("(1 - alpha)^2")
impostor = define("loss", [phi], FALSE, "Another notion under the same name.")


@pytest.fixture(scope="module")
def certificate():
    formula = to_expr(SQUARED(alpha))
    return json.dumps(decide_psi_bound(formula, to_expr(theta**2), Workspace(3000)).certificate)


def test_the_notions_are_those_of_the_theory():
    assert [loss, convex, calibrated, psi_at_least] == [
        notions.LOSS,
        notions.CONVEX,
        notions.CALIBRATED,
        notions.PSI_AT_LEAST,
    ]


def test_what_was_checked_becomes_a_theorem(certificate):
    statement = loss(SQUARED) & psi_at_least(SQUARED, lam(theta, theta**2))
    assert analysis(statement, certificate).formula == statement


@pytest.mark.parametrize(
    "statement",
    [
        ~calibrated(SQUARED),
        ~loss(SQUARED),
        psi_at_least(as_loss("(1 + alpha)^2"), lam(theta, theta**2)),
        loss(lam(alpha, (b - alpha) ** 2)),
        calibrated(phi),
        impostor(SQUARED),
        psi_at_least(SQUARED, lam(theta, theta)),
        ~psi_at_least(SQUARED, lam(theta, theta**2)),
        loss(SQUARED) & FALSE,
        loss(SQUARED) | FALSE,
    ],
    ids=str,
)
def test_nothing_else_does(certificate, statement):
    with pytest.raises(Rejected):
        analysis(statement, certificate)


def test_a_failure_to_be_calibrated_is_not_read_as_calibration():
    square = as_loss("alpha^2")
    certificate = json.dumps(
        decide_calibration(to_expr(square(alpha)), Workspace(3000)).certificate
    )
    assert analysis(~calibrated(square), certificate).formula == ~calibrated(square)
    with pytest.raises(Rejected, match="does not show"):
        analysis(calibrated(square), certificate)


@pytest.mark.parametrize("text", ["", "{}", "[]", "null"])
def test_a_malformed_certificate_is_rejected(text):
    with pytest.raises(Rejected):
        analysis(loss(SQUARED), text)


def test_citing_the_loss_checker_is_a_debt_that_is_checked(certificate):
    ((name, _),) = analysis(loss(SQUARED), certificate).citations
    with pytest.raises(Rejected, match="does not show"):
        citations(rules.cite(name, ~loss(SQUARED)), ~loss(SQUARED), lambda _: None)
