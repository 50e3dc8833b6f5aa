"""The built-in reports, laid out from the declarations alone: no proof is run."""

import json
import posixpath
import re

import pytest

from theorems.analysis.sums import total
from theorems.multiclass.definitions import K, inner, q, z
from theorems.sample.notions import Y, of_sample, sample_probability
from theorems.symbols import P, eta_X, j, k, n
from verify.claims.discovery import discover
from verify.claims.results import Finding, judge
from verify.logic import eq, if_else, lam
from verify.report import book, latex, pages
from verify.report.chapters import Chapter
from verify.report.document import document
from verify.report.notation import STANDARD
from verify.report.shorthand import BRIEF, ROUTINE
from verify.report.statements import statement
from verify.report.templates import slots
from verify.report.typesetting import one_line
from verify.search.tactics.language import DEFINITIONS
from verify.trusted.certificates.acceptance import Linker

REFUSED_BY_GITHUB = r"operatorname|phantom|mathchoice|unicode|colorbox|newcommand|[<>|]"


@pytest.fixture(scope="module")
def library():
    return discover()


@pytest.fixture(scope="module")
def results(library):
    return {
        name: judge(claim, Finding(claim.expected), [], Linker(library.foundations))
        for name, claim in library.claims.items()
    }


@pytest.fixture(scope="module")
def files(library, results):
    return pages.report(library, results)


@pytest.fixture(scope="module")
def markdown(files):
    return {name: text for name, text in files.items() if name.endswith(".md")}


def test_each_heading_has_its_result_and_they_come_in_order(library, markdown):
    chapters = [topic for topic in library.topics.values() if isinstance(topic, Chapter)]
    for major, chapter in enumerate(chapters, 1):
        own = re.compile(rf"{chapter.name}(\.\d+)?\.md")
        text = "".join(text for name, text in markdown.items() if own.fullmatch(name))
        assert re.findall(r'^## <a id="(.*?)"></a>(\S+)', text, re.MULTILINE) == [
            (f"{chapter.name}.{rest}", f"{major}.{minor}")
            for minor, rest in enumerate(chapter.headings, 1)
        ]
        assert all(library.claims[f"{chapter.name}.{rest}"].source for rest in chapter.headings)


def test_each_claim_stands_once_and_every_link_leads_somewhere(library, markdown):
    anchors = [(n, key) for n, text in markdown.items() for key in re.findall('id="(.*?)"', text)]
    assert sorted(key for _, key in anchors if "_" not in key) == sorted(library.claims)
    places = {f"{name}#{key}" for name, key in anchors} | set(markdown)
    for name, text in markdown.items():
        for link in re.findall(r"\]\(([^)]+)\)", re.sub(r"(?s)```.*?```|`.*?`", "", text)):
            target = name + link if link[0] == "#" else posixpath.join(name, "..", link)
            assert posixpath.normpath(target) in places


def test_github_would_render_every_page(markdown):
    for text in markdown.values():
        assert book.math_cost(text) <= 2000
        assert len(text.encode()) < 500 * 1024
        for formula in re.findall(r"(?s)\$`.*?`\$|```math.*?```", text):
            assert not re.search(REFUSED_BY_GITHUB, formula)
        assert not any("$`" in folded for folded in re.findall("(?s)<details>.*?</details>", text))
        assert not re.search("[\ue000-\uf8ff]", text)


def test_an_erratum_holds_its_sequel_and_the_page_ends_with_the_typos(library, markdown):
    text = "".join(text for name, text in markdown.items() if name.startswith("errata"))
    ties = text.partition('id="errata.ties-as-errors"')[2].partition("\n## ")[0]
    assert '### <a id="errata.ties-consistency">' in ties
    assert ties.count("**What holds instead:**") == 2
    assert text.partition("## Typos")[2].count("\n| ") == len(library.misprints) + 2


def test_the_hypotheses_page_has_a_witness_for_each_of_these(markdown):
    table = markdown["hypotheses.md"].partition("\n## ")[0]
    assert set(re.findall(r"^\| \[[^]]*\]\([^#]*#(.*?)\)", table, re.MULTILINE)) == {
        *("rates.zhang", "multiclass.cs-normals", "calibration.convex", "calibration.lin"),
        *("consistency.lv-lemma", "smoothness.mollification", "smoothness.moreau"),
        "oracle.boosting",
    }


def test_a_page_introduces_a_symbol_once_and_before_its_first_use(markdown):
    text = markdown["psi.md"]
    assert text.count("The ψ-transform: the closed convex envelope") == 1
    text = text.partition("\n## ")[2]
    assert text.index("The ψ-transform: the closed convex envelope") < text.index("```math")


def test_no_two_notions_print_alike(library):
    assert {constant.name for constant in DEFINITIONS} >= STANDARD
    shown = {c for claim in library.claims.values() for c in latex.visible(claim.statement)}
    shapes = [
        re.sub(r"#\d", "#", known.tex)
        for known in map(DEFINITIONS.get, shown)
        if known and known.tex and known.constant.name not in STANDARD
    ]
    # Those that do are one formula, or are told apart by the sorts of their arguments.
    assert {shape for shape in shapes if shapes.count(shape) > 1} <= {
        r"\langle #, # \rangle_{#}",
        r"R^{#}_{#, #}(#)",
        r"R^{# \ast}_{#, #}",
    }


def test_a_chapter_opens_with_its_main_result_and_has_a_picture(library, markdown):
    for chapter in (topic for topic in library.topics.values() if isinstance(topic, Chapter)):
        text = markdown.get(f"{chapter.name}.md") or markdown[f"{chapter.name}.further.md"]
        top = text.partition("\n## ")[0]
        assert chapter.opening.formula in top
        assert f"#{chapter.name}.{chapter.opening.result})" in top
        assert library.experiments(chapter.opening.picture)
        for name in re.findall("`(.*?)`", chapter.opening.after):
            assert name in library.claims


def test_no_value_is_defined_by_its_own_notation(markdown):
    text = "".join(text for name, text in markdown.items() if name.startswith("definitions"))
    formulas = re.findall(r"(?s)```math\n(.*?)\n```", text)
    noise = r"\\(begin|end)\{aligned\}|\\quad|\\left|\\right|[\s&{}]|(?<=\\[ngl]e)q"
    sides = [re.sub(noise, "", formula).split(":=") for formula in formulas if ":=" in formula]
    assert len(sides) > 100
    assert [head for head, value in sides if head in value] == []


def test_a_shorthand_belongs_to_a_definition_and_only_leaves_things_out(library):
    known = {constant.name: definition for constant, definition in DEFINITIONS.items()}
    assert known.keys() >= ROUTINE
    for name, forms in BRIEF.items():
        assert all(slots(form) < set(range(len(known[name].parameters))) for form in forms)


def test_the_classes_go_without_saying_only_where_they_are_k(library):
    def brief(term):
        return one_line(latex.Printer([term], within=inner(K, q, z)).show(term))

    assert brief(inner(K, q, z)) == r"\langle q, z \rangle"
    assert brief(inner(K - 1, q, z)) == r"\langle q, z \rangle_{K - 1}"
    assert latex.formula(inner(K, q, z)) == r"\langle q, z \rangle_K"
    others = lam(k, if_else(eq(k, j), 0, q(k)))
    assert brief(total(K, others)) == r"\sum_{k \ne j} q_k"
    assert brief(total(3, others)).split()[:3] == [r"\sum_{k", r"\lt", "3}"]


def test_the_exact_statement_is_a_click_away(library, markdown):
    text = "".join(text for name, text in markdown.items() if name.startswith("multiclass."))
    folded = " ".join(re.findall("(?s)<details>.*?</details>", text)).split()
    assert str(library.claims["multiclass.projections"].statement) in " ".join(folded)


def test_a_statement_reads_as_a_sentence(library):
    assert list(statement(library.claims["psi.between"])) == [
        r"For all $`\varphi \colon \mathbb R \to \mathbb R`$ and $`\theta \in [0, 1]`$,"
        r" if $`\varphi \geq 0`$, then",
        "```math\n" + r"0 \le \psi_\varphi(\theta) \le \tilde\psi_\varphi(\theta)" + "\n```",
    ]


def test_the_json_is_the_document(files, results):
    assert json.loads(files["claims.json"]) == document(results)


def test_a_long_set_is_named_once(library):
    *_, shown, where = statement(library.claims["multiclass.ww-not-calibrated"])
    assert shown == "```math\n" + r"S \text{ is not calibrated}" + "\n```"
    assert where.startswith(r"where $`S = S_{\Psi^{\mathrm{WW}}")


def test_an_event_has_no_binders_unless_its_letters_are_taken(library):
    def brief(term):
        return one_line(latex.Printer([term], within=term).show(term))

    first_label = sample_probability(P, eta_X, n, of_sample(Y(0) > 0))
    assert brief(first_label) == r"\mathbb P_n [Y(0) \gt 0]"
    assert r"\mapsto" in brief(first_label <= Y(0))
