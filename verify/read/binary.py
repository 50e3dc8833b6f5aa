"""Read a binary loss: in the margin, in a probability, or in a label and a score."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from verify.problem import Problem
from verify.read.conditions import Conditions, read_where
from verify.read.margins import (
    NEGATIVE_LABEL,
    coding,
    for_label,
    in_margin,
    margin_name,
    mirrored,
    of_sigmoid,
)
from verify.read.names import quoted, shortened
from verify.read.parser import Parsed, as_loss, as_term, parse
from verify.read.setting import SCORE, Setting
from verify.read.symbolic import read_term
from verify.trusted.errors import InputError
from verify.trusted.expr import ONE, ZERO, Expr, var
from verify.trusted.multiclass.terms import tidy

_SCORE_NAMES = re.compile(r"(?:logit|score|out|output|pred|prediction)s?")


@dataclass(frozen=True)
class BinaryLoss:
    formula: Expr
    """The loss of the margin, which is also the positive label's loss of the score."""
    margin: str
    conditions: Conditions
    """Its constraints are on the score."""
    negative: Expr | None = None
    """The negative label's loss of the score, unless that is the mirror image of `formula`."""

    @property
    def is_margin_loss(self) -> bool:
        """Whether it is a function of the margin, on the whole line."""
        return self.negative is None and not self.conditions.constraints

    @property
    def problem(self) -> Problem:
        """The 0-1 loss, with the sign of the score as the rule, however it decides at 0."""
        score = var(self.margin)
        return Problem(
            scores=(self.margin,),
            surrogate=(self.formula, self.negative or mirrored(self.formula, self.margin)),
            target=((ZERO, ONE), (ONE, ZERO)),
            constraints=self.conditions.constraints,
            rule=(score >= 0, score <= 0),
            breaks_ties_anyhow=True,
            parameter_range=self.conditions.parameter_range,
            label_names=("positive", "negative"),
            decision_names=("positive", "negative"),
        )


def read_binary(
    source: object,
    where: object = (),
    probability: bool = False,
    *,
    labels: str | None = None,
    mirror: bool = False,
) -> BinaryLoss:
    """A name that `where` mentions is a parameter, unless no other is left to be the margin.

    With `probability` the variable is sigmoid(margin). `labels` says how y is coded, "sign" or
    "binary". `mirror` negates the variable.
    """
    if labels is not None and labels not in NEGATIVE_LABEL:
        raise InputError(f"labels must be 'sign' or 'binary', not {quoted(labels)}")
    several = isinstance(where, Iterable) and not isinstance(where, str)
    given = read_where([_naming_score(one) for one in (where if several else [where])])  # type: ignore[attr-defined]
    mentioned = given.parameters
    if isinstance(source, str):
        formula, arguments = parse(source, Setting("binary", mentioned))
    else:
        formula, arguments = Parsed(read_term(source), ())
    labelled = _has_label(as_term(formula), mentioned, arguments, labels, probability)
    name = _variable(formula, {*mentioned, *["y"][:labelled]}, arguments, labelled)
    others = {*formula.variables, *mentioned} - {name}
    margin = margin_name(others) if probability or name == SCORE else name

    def of_score(node: Expr) -> Expr:
        if probability:
            return of_sigmoid(node, name, margin)
        return node.substitute({name: var(margin)})

    positive, negative = (
        _by_label(formula, name, labels, probability) if labelled else (formula, None)
    )
    positive, negative = of_score(positive), negative and of_score(negative)
    if mirror:
        positive, negative = mirrored(positive, margin), negative and mirrored(negative, margin)
    stated = [*given.parameter_range]
    confining = [of_score(test) for test in stated if name in test.variables]
    if not labelled and name != SCORE:
        # The margin is the score for one label, and its negative for the other.
        known = set(map(_one_sided, confining))
        images = [mirrored(test, margin) for test in confining]
        confining += [image for image in images if _one_sided(image) not in known]
    rest = [test for test in stated if name not in test.variables]
    conditions = read_where([*rest, *confining], [margin])
    return BinaryLoss(
        positive, margin, conditions, None if negative == mirrored(positive, margin) else negative
    )


def _one_sided(test: Expr) -> Expr:
    """The same for `z <= 1` and `-1 <= -z`. Only a plain bound is rewritten."""
    if test.op not in ("lt", "le", "gt", "ge"):
        return test
    if any(node.op not in ("num", "var", "neg", "abs") for node in test.walk() if node != test):
        return test
    small, large = test.args if test.op in ("lt", "le") else test.args[::-1]
    return Expr(f"l{test.op[1]}", (tidy(small - large), ZERO))


def _naming_score(condition: object) -> object:
    return re.sub(r"\bf\(x\)", SCORE, condition) if isinstance(condition, str) else condition


def _has_label(
    formula: Expr,
    parameters: Collection[str],
    arguments: Collection[str],
    labels: str | None,
    probability: bool,
) -> bool:
    """Whether y is the label. In `exp(-y)` it is the margin, and in `exp(-y*f)` it may be."""
    if "y" not in formula.variables or "y" in parameters or len(formula.variables) == 1:
        return False
    compared = any(node.is_condition and node.variables == {"y"} for node in formula.walk())
    if not formula.variables.difference(parameters, "y"):
        return bool(labels) or SCORE in formula.variables
    named = "y" in arguments and len(arguments) > 1
    named |= any(map(_SCORE_NAMES.fullmatch, formula.variables.difference(parameters)))
    return bool(labels or probability or compared or named or SCORE in formula.variables)


def _variable(formula: Expr, taken: set[str], arguments: Collection[str], labelled: bool) -> str:
    """The margin, the score or the probability."""
    names = formula.variables.difference(["y"][:labelled])
    if SCORE in names:
        taken = taken - {SCORE}
    if free := as_loss(formula, taken).variables - taken:
        (name,) = free
        if arguments and name not in {*arguments, SCORE}:
            raise InputError(
                f"{quoted(name)} is not an argument on the left side: make it one, or give it a"
                " range with --where"
            )
        return name
    for likely in (names, names.intersection(arguments), names & {"x", "z"}, names & {"p", "f"}):
        if len(likely) == 1:
            return min(likely)
    if names:
        raise InputError(
            f"the margin could be {shortened(' or '.join(sorted(names)))}: say which by a left"
            " side, as in phi(z) = ..."
        )
    return margin_name(taken) if taken else "x"


def _by_label(
    formula: Expr, score: str, labels: str | None, probability: bool
) -> tuple[Expr, Expr | None]:
    if labels != "binary" and not probability and (loss := in_margin(formula, score)):
        return loss, None
    negative = NEGATIVE_LABEL[labels or coding(formula, score, probability)]
    return for_label(formula, 1), for_label(formula, negative)
