"""Which lines of a proof a report shows."""

import theorems.notation  # noqa: F401
from theorems.analysis.notions import natural
from theorems.symbols import a, b
from verify.logic import claim, forall
from verify.report.outline import steps
from verify.search.tactics.proof import run


def told(script):
    declared = claim("mine.positive", given=[a > 9, natural(a)], then=a > 0)(script)
    outline = steps(run(declared.statement, script).outline, declared, typeset=True)
    return [(step.verb, step.gist or step.text) for step in outline if step.gist or not step.latex]


def test_a_turn_keeps_its_idea_and_what_it_arrives_at():
    def script(p):
        p.idea("Walk   down.")
        for bound in range(8, 3, -1):
            p.have(a > bound)
        p.have(natural(a))
        p.idea("And on.")
        p.have(natural(a) & (a > 1))

    assert told(script) == [
        *(("idea", "Walk down."), ("have", r"a \gt 5"), ("have", r"a \gt 4")),
        *(("idea", "And on."), ("have", r"a \gt 1")),
    ]


def test_a_block_is_opened_only_if_the_argument_is_inside():
    def script(p, words=""):
        with p.proving(forall(b, b > 1, where=b > a)):
            p.idea(words) if words else None
            p.have(b > 2)

    assert [verb for verb, _ in told(script)] == ["claim"]
    opened = told(lambda p: script(p, "Compare."))
    assert [verb for verb, _ in opened] == ["claim", "fix", "idea", "have"]


def test_a_name_is_always_introduced():
    def script(p):
        p.let(b, a - 1)
        for bound in range(8):
            p.have(b > bound)

    assert [verb for verb, _ in told(script)] == ["let", *["have"] * 4]
