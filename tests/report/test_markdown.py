import re
from xml.etree import ElementTree

import pytest

from verify.report import figures
from verify.report.markdown import block, code, escape, table


@pytest.mark.parametrize(
    ("text", "escaped"),
    [
        ("<b>a*b*</b>", r"\<b\>a\*b\*\</b\>"),
        ("[x](y) $1 and $2", r"\[x\](y) \$1 and \$2"),
        ("# one\n# two", r"\# one # two"),
        ("1. first", r"1\. first"),
        ("- x", r"\- x"),
        ("1.5 - x", "1.5 - x"),
    ],
)
def test_text_stays_text(text, escaped):
    assert escape(text) == escaped


def test_code_cannot_close_its_own_fence():
    assert code("a`b") == "`` a`b ``"
    assert block("```\nx") == "````text\n```\nx\n````"


def test_a_bar_does_not_end_a_cell():
    assert table(["f"], [[code("|x|")], [escape("|y|")]]).splitlines()[2:] == [
        r"| `\|x\|` |",
        r"| \|y\| |",
    ]


def test_a_figure_is_the_same_bytes_each_time():
    def draw():
        figure, axes = figures.new_figure()
        axes.plot([0, 1], [1, 0], label=figures.label(r"_cost in $\nonsense$"))
        axes.legend()
        return figures.render(figure)

    first = draw()
    assert first == draw()
    assert b"nonsense" in first
    assert ElementTree.fromstring(first).tag.endswith("svg")
    assert not re.search(rb' d="[^"]*\.\d{3}', first)
