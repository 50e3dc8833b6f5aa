"""What the theory declares. `python -m verify all` then holds each claim to its declaration."""

import json
from pathlib import Path

import pytest

from theorems import definitions
from theorems.analysis import notions
from theorems.contents import TOPICS
from theorems.sample import notions as samples
from verify.claims.discovery import discover
from verify.claims.shipped import shipped
from verify.logic import Term
from verify.report.chapters import Chapter
from verify.trusted.certificates.statements import printed
from verify.trusted.kernel.elementary import FUNCTIONS, PI, POWER
from verify.trusted.kernel.printing import constants

CATALOGUE = json.loads((Path(__file__).parents[1] / "data" / "catalogue.json").read_bytes())
MEASURE_THEORY = {notions.measurable, notions.integrable, notions.expectation}


@pytest.fixture(scope="module")
def claims():
    library = discover()
    assert library.faults == []
    return library.claims


@pytest.fixture(scope="module")
def formal(claims):
    return [c for c in claims.values() if c.expected != "cited" or c.role == "foundation"]


def test_the_catalogue_lists_every_result_that_has_a_heading():
    chapters = [topic for topic in TOPICS if isinstance(topic, Chapter)]
    assert set(CATALOGUE) == {f"{c.name}.{name}" for c in chapters for name in c.headings}


@pytest.mark.parametrize(("id", "verdict"), CATALOGUE.items())
def test_an_entry_is_declared_with_its_verdict(claims, id, verdict):
    entry = claims[id]
    assert (entry.role, entry.expected) == ("result", verdict)
    assert entry.source
    assert entry.description
    assert (entry.proof is None) == (verdict == "cited")
    if verdict != "proved":
        backing = entry.consequences if verdict == "cited" else entry.corrected_by
        assert {claim.expected for claim in backing} == {"proved"}


def test_each_hypothesis_left_to_context_is_shown_to_be_needed(claims):
    witnesses = [claim for claim in claims.values() if claim.needed_by]
    assert {claim.expected for claim in witnesses} == {"refuted"}
    assert {claim.needed_by[0].id for claim in witnesses} >= {
        "calibration.convex",
        "calibration.lin",
        "consistency.lv-lemma",
        "multiclass.cs-normals",
        "oracle.boosting",
        "rates.zhang",
        "smoothness.mollification",
        "smoothness.moreau",
    }


def test_only_the_foundations_are_stated_formally_without_a_proof(claims, formal):
    assert [claim.id for claim in claims.values() if claim.role == "axiom"] == []
    assert sorted(claim.id for claim in formal if claim.proof is None) == [
        "expectation.constant",
        "expectation.domination",
        "expectation.fubini",
        "expectation.linear",
        "expectation.monotone",
        "expectation.monotone-convergence",
        "expectation.two-points",
        "measurable.limit",
        "measurable.monotone",
        "measurable.operations",
        "reals.completeness",
    ]


def test_the_foundations_speak_only_of_analysis(formal):
    used = {c for claim in formal if claim.role == "foundation" for c in constants(claim.statement)}
    analysis = {v for v in vars(notions).values() if isinstance(v, Term)}
    observations = {definitions.posterior, definitions.joint_mean, samples.redrawn}
    assert used > MEASURE_THEORY
    assert used - analysis == {*observations, samples.sample_measurable, samples.statistic}


def test_every_other_notion_is_defined(formal):
    undefined = {c for claim in formal for c in constants(claim.statement) if c.definition is None}
    assert undefined - {*FUNCTIONS.values(), PI, POWER} == MEASURE_THEORY


def test_replay_would_flag_no_statement(formal):
    assert [
        (c.id, name) for c in formal for name in printed(c.statement, shipped()).misleading
    ] == []
