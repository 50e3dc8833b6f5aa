import re

THEORY = """
from verify.claims.notes import Topic
TOPIC = Topic("signs", "Signs of things", "See `signs.cube`.")
g = primitive("g", [x], REAL, "Some function.")
base = axiom("signs.base", then=g(x) >= 3)

@lemma("signs.half", then=x * x >= 0)
def half(proof):
    "The first half."

both = together("signs.both", "Both halves.", [half])

@claim("signs.cube", given=x >= 0, then=x**3 >= 0)
def cube(proof):
    "A cube keeps its sign."

@lemma("signs.middle", then=g(x) >= 2)
def middle(proof):
    proof.show(by=base(x=x))
middle.expected = "conditional"

@claim("signs.top", then=g(x) >= 1, expected="conditional")
def top(proof):
    proof.show(by=middle(x=x))

@refutation("errata.cube", then=x**3 >= 0, corrected_by=[cube], needed_by=(cube, "x ≥ 0"))
def wrong(proof):
    proof.counterexample(x=-1)

cube.attach(lambda seed: Evidence("simulation", "Seen.", figures=(Figure("plot", "", b"<svg/>"),)))
"""


def test_the_pages_say_what_was_found_and_every_link_leads_somewhere(
    command, claims_file, tmp_path
):
    assert command("all", "--from", claims_file(THEORY)).code == 0
    folder = tmp_path / "reports"
    pages = {
        path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8")
        for path in folder.rglob("*.md")
    }
    assert "](figures/signs.cube.plot.svg)" in pages["signs.md"]
    for name, text in pages.items():
        for file, fragment in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text):
            target = (folder / name).parent / file if file else folder / name
            assert target.is_file()
            assert not fragment or f'<a id="{fragment}">' in target.read_text(encoding="utf-8")

    assert "| 🟡&nbsp;conditional | 1 | 0 | 1 |" in pages["README.md"]
    assert "signs.middle" not in pages["README.md"]
    assert "**(1)** The first half." in pages["signs.md"]
    assert "Simulation, not a proof" in pages["signs.md"]
    assert "**Only if these hold:** [`signs.base`]" in pages["signs.md"]
    assert "**What holds instead:** [`signs.cube`]" in pages["errata.md"]
    assert "**Counterexample:** $`x = -1`$" in pages["errata.md"]
    assert "| x ≥ 0 | [🟣 refuted](errata.md#errata.cube) |" in pages["hypotheses.md"]
    assert "an axiom, taken without proof" in pages["foundations.md"]


def test_a_users_report_leads_with_their_claims(command, claims_file, tmp_path):
    path = claims_file("""
        from theorems.declare import is_calibrated
        is_calibrated("losses.mine", "max(0, 1 - x, 1 - 2x)", expected="refuted")
    """)
    assert command("all", "--from", path).code == 0
    index, page, ours = (
        (tmp_path / "reports" / name).read_text(encoding="utf-8")
        for name in ("README.md", "losses.md", "built-in.md")
    )
    assert "| 🟣&nbsp;refuted | 1 | 0 |" in index
    assert "losses.mine" in index
    assert "calibration" not in index
    assert "Concrete losses" not in index + page
    used = re.findall(r"\]\(built-in.md#(calibration\.[\w-]+)\)", page)
    assert used
    assert all(f'<a id="{name}">' in ours for name in used)


def test_a_graph_draws_one_arrow_through_lemmas(command, claims_file):
    graph = command("graph", "--from", claims_file(THEORY), "--json").json
    assert graph["edges"] == [["signs.base", "signs.top"]]
    assert '["signs.top<br>(conditional)"]:::conditional' in graph["text"]
