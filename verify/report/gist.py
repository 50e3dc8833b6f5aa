"""The few lines that carry a proof.

A proof's ideas divide it into turns. Each turn keeps the lines that name something, and a few of
those that prove something. A block is told by its first line, unless the argument lies inside it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from verify.claims.graph import topic
from verify.claims.model import Claim
from verify.report.shorthand import is_routine
from verify.search.tactics.language import FALSE, all_of
from verify.search.tactics.proof import ProofLine

_IN_A_TURN, _WITHOUT_IDEAS = 2, 4
_SHORT_BLOCK = 8
_BACKGROUND = ("analysis", "reals", "expectation")


@dataclass
class _Node:
    number: int
    line: ProofLine
    inside: list["_Node"] = field(default_factory=list)

    def lines(self) -> list[ProofLine]:
        return [self.line, *(line for node in self.inside for line in node.lines())]


def gist(lines: Sequence[ProofLine], claim: Claim) -> dict[int, ProofLine]:
    """By their numbers, and without their routine parts."""
    blocks: list[list[_Node]] = [[]]
    for number, line in enumerate(lines):
        del blocks[line.depth + 1 :]
        blocks[-1].append(node := _Node(number, line))
        blocks.append(node.inside)
    top = blocks[0]
    # A proof opens by fixing and assuming what the statement has shown.
    if top and (top[0].line.verb, top[0].line.terms) == ("fix", claim.variables):
        del top[0]
    if top and top[0].line.verb == "assume" and claim.hypotheses:
        del top[0]
    return {node.number: _trimmed(node.line) for node in _told(top, len(lines))}


def _told(block: list[_Node], length: int) -> Iterator[_Node]:
    def is_open(node: _Node) -> bool:
        within = node.lines()[1:]
        return any(x.verb == "idea" for x in within) or len(within) > max(_SHORT_BLOCK, length / 2)

    turns: list[list[_Node]] = [[]]
    for node in block:
        turns += [[]] if node.line.verb == "idea" else []
        turns[-1].append(node)
    goals = {node.line.formula for node in block if node.line.verb == "show"}
    for turn in turns:
        proving = [node for node in turn if node.line.verb in ("have", "claim")]
        telling = [node for node in proving if _says_something(node.line)]
        # The goal is worth repeating only under an idea that would have no step at all.
        telling = [n for n in telling if n.line.formula not in goals] or telling * bool(turns[1:])
        # What a turn arrives at comes first, and then what took the most to prove.
        ranked = [*telling[-1:], *sorted(reversed(telling[:-1]), key=_weight, reverse=True)]
        chosen = {node.number for node in ranked[: _IN_A_TURN if turns[1:] else _WITHOUT_IDEAS]}
        for node in turn:
            if is_open(node):
                yield node
                yield from _told(_unstated(node), length)
            elif node.line.verb == "show":
                yield from [node] if node.line.formula == FALSE else []
            elif node.line.verb not in ("have", "claim") or node.number in chosen:
                yield node


def _unstated(block: _Node) -> list[_Node]:
    """The steps of a block, but for assuming the premise that its first line has just shown."""
    formula = block.line.formula
    while formula is not None and formula.op == "forall":
        formula = formula.args[0]
    steps = [node for node in block.inside if node.line.verb != "fix"]
    is_stated = block.line.verb == "claim" and formula is not None and formula.op == "implies"
    repeated = steps[0] if is_stated and steps[0].line.verb == "assume" else None
    return [node for node in block.inside if node is not repeated]


def _says_something(line: ProofLine) -> bool:
    return line.formula is not None and not is_routine(line.formula)


def _weight(node: _Node) -> int:
    cites = {name for line in node.lines() for name in line.cites}
    return len(node.lines()) + sum(1 if topic(name) in _BACKGROUND else 3 for name in cites)


def _trimmed(line: ProofLine) -> ProofLine:
    if line.verb != "have" or line.formula is None or line.formula.op != "and":
        return line
    return replace(line, formula=all_of(*(x for x in line.formula.args if not is_routine(x))))
