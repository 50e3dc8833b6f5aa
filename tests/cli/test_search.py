import pytest


def found(command, *queries):
    return [match["id"] for match in command("search", *queries, "--json").json["matches"]]


def test_by_shape(command):
    assert "analysis.log-product" in found(command, "log(_ * _)")
    assert "calibration.h-lower" in found(command, "H(phi, _) <= _")


@pytest.mark.parametrize("words", [["Hoeffding’s inequality"], ["INEQUAL", "hoeffding"]])
def test_words_find_a_heading_first(command, words):
    assert found(command, *words)[0] == "sample.hoeffding"


def test_words_and_shapes_narrow_each_other(command):
    both = set(found(command, "ψ", "H_minus(_, _)"))
    assert "psi_tilde" in both
    assert both == set(found(command, "psi")) & set(found(command, "H_minus(_, _)"))


def test_a_false_statement_is_marked(command):
    assert "errata.psi-range  (refuted)" in command("search", "psi-range").out


def test_exit_codes(command):
    queries = ["calibrated", "zebra", "?", "log(_"]
    assert [command("search", query).code for query in queries] == [0, 1, 2, 2]


def test_show_prints_a_definition(command):
    assert "unit(t) := 0 <= t and t <= 1" in command("show", "unit").out
    assert command("show", "exp", "--json").json["primitive"]


def test_own_claims_and_definitions(command, claims_file):
    file = claims_file("""
        twice = define("twice", [x], 2 * x, "The double.")
        @claim("mine.twice", then=eq(twice(x), x + x))
        def doubled(p):
            p.show(by=twice)
    """)
    assert found(command, "twice(_)", "--from", file) == ["twice", "mine.twice"]
    assert "twice(x) := 2*x" in command("show", "twice", "--from", file).out
