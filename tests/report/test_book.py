from verify.report import book
from verify.report.markdown import block, math

DEAR = block("x_{ab} " * 599, "math")  # It costs 600.


def test_a_formula_costs_one_and_one_for_each_brace():
    assert book.math_cost(f"{{text}} {math('a^{10}')} and {math('b')}\n\n{DEAR}") == 603


def test_a_page_turns_before_its_budget_is_spent_and_links_follow():
    long, short = book.Document("Long"), book.Document("Short")
    for number in range(7):
        long.add([book.anchor(f"s{number}"), DEAR, book.link("first", "s0")])
    short.add([book.link("last", "s6"), book.link("plot", "figures/a.svg")])
    pages = book.bind({"a.md": long, "proofs/b.md": short}, ["figures/a.svg"])
    assert [book.math_cost(text) for text in pages.values()] == [1800, 1800, 600, 0]
    assert "[first](#s0)" in pages["a.md"]
    assert "[first](a.md#s0)" in pages["a.2.md"]
    assert "[Previous page](a.md) · [Next page](a.3.md)" in pages["a.2.md"]
    assert "[last](../a.3.md#s6)" in pages["proofs/b.md"]
    assert "[plot](../figures/a.svg)" in pages["proofs/b.md"]


def test_a_section_is_split_only_if_no_page_could_hold_it():
    document = book.Document("Long")
    for count in (2, 2, 5):
        document.add([DEAR] * count)
    pages = book.bind({"a.md": document}, [])
    assert [text.count(DEAR) for text in pages.values()] == [2, 3, 3, 1]
