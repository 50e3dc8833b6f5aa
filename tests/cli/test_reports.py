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
    pages = {path.name: path.read_text(encoding="utf-8") for path in folder.glob("*.md")}
    links = [link for text in pages.values() for link in re.findall(r"\]\(([^)]+)\)", text)]
    assert "figures/signs.cube.plot.svg" in links
    for link in links:
        file, _, fragment = link.partition("#")
        assert (folder / file).is_file()
        assert not fragment or f'<a id="{fragment}">' in pages[file]

    assert "| 🟡 conditional | 1 | 1 |" in pages["README.md"]
    assert "signs.middle" not in pages["README.md"]
    assert "**(1)** The first half." in pages["signs.md"]
    assert "Simulation, not a proof" in pages["signs.md"]
    assert "**Only if these hold:** [`signs.base`]" in pages["signs.md"]
    assert "**What holds instead:** [`signs.cube`]" in pages["errata.md"]
    assert "**Counterexample:** $`x = -1`$" in pages["hypotheses.md"]
    assert "an axiom, taken without proof" in pages["foundations.md"]


def test_a_graph_draws_one_arrow_through_lemmas(command, claims_file):
    graph = command("graph", "--from", claims_file(THEORY), "--json").json
    assert graph["edges"] == [["signs.base", "signs.top"]]
    assert '["signs.top<br>(conditional)"]:::conditional' in graph["text"]
