"""The steps that a proof is written in. See docs/claims.md."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

from verify.search.tactics import derived
from verify.search.tactics.auto import NoProof, StepProver
from verify.search.tactics.hints import Citable, Fact, Hint, Instance, Source
from verify.search.tactics.language import FALSE, eq, exists, implies, lam, listed
from verify.search.tactics.scope import Block, Scope, caller, leading_variables
from verify.trusted.errors import Rejected
from verify.trusted.kernel import rules
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import BOOL, Term, TermLike, apply, as_term, body_at, variable

__all__ = ["Finished", "Proof", "ProofLine", "StepFailed", "caller", "run"]

Hints: TypeAlias = Hint | Sequence[Hint]
_RELATIONS = ("<", "<=", ">", ">=", "=")


class StepFailed(Rejected):
    """A step did not go through. The message has its line, its goal and the facts in scope."""


@dataclass(frozen=True)
class ProofLine:
    """One line of a proof's outline."""

    depth: int
    verb: str  # fix, assume, have, show, obtain, take, let, claim, case, counterexample or idea
    formula: Term | None = None
    terms: tuple[Term, ...] = ()
    cites: tuple[str, ...] = ()
    words: str = ""  # of an idea


@dataclass(frozen=True)
class Finished:
    theorem: Theorem
    outline: list[ProofLine]
    counterexample: dict[str, Term]
    notes: tuple[str, ...] = ()


def _hints(by: Hints) -> list[Hint]:
    return list(by) if isinstance(by, Sequence) else [by]


def _origin(hint: Hint) -> Hint:
    return _origin(hint.source) if isinstance(hint, Instance) else hint


def _conjuncts(formula: Term) -> list[Term]:
    if formula.op != "and":
        return [formula]
    return [conjunct for part in formula.args for conjunct in _conjuncts(part)]


class Proof:
    """A proof under way. Every step may use all the facts in scope, and whatever `by` names."""

    def __init__(self, goal: Term) -> None:
        self._scope = Scope(goal)
        self._prover = StepProver()
        self._outline: list[ProofLine] = []
        self._refuted: Theorem | None = None
        self._counterexample: dict[str, Term] = {}
        self._notes: list[str] = []
        self._end: tuple[str, int] | None = None

    @property
    def goal(self) -> Term:
        return self._scope.block.goal

    def have(
        self, formula: Term, by: Hints = (), *, witness: Sequence[TermLike] = (), only: bool = False
    ) -> Fact:
        """Prove a formula. `witness` has values for its leading ∃; `only` ignores the scope."""
        with self._step(formula):
            theorem = self._prove(as_term(formula), by, witness, only)
            return self._establish("have", theorem, by)

    def show(self, by: Hints = (), *, witness: Sequence[TermLike] = (), only: bool = False) -> None:
        """Prove the goal. The end of a block or of the proof does this with no hints."""
        with self._step():
            self._scope.block.shown = theorem = self._prove(self.goal, by, witness, only)
            self._note("show", self.goal, theorem=theorem, by=by)

    def use(self, source: Source, by: Hints = ()) -> Fact:
        """Prove the premises of a claim or fact, and keep its conclusion."""
        with self._step():
            theorem = self._scope.resolve(source)
            while theorem.formula.op == "implies":
                theorem = self._detach(theorem, by)
            return self._establish("have", theorem, [source, *_hints(by)])

    def at(self, formula: Term, *values: TermLike) -> Instance:
        """A formula in scope, such as convex(phi), at values of its quantified variables."""
        with self._step(formula):
            return Fact(formula, self._prove(formula))(*values)

    def times(self, left: TermLike | Fact, right: TermLike | Fact) -> Fact:
        """A hint that multiplies two relations or numbers, so that linear reasoning can finish."""
        with self._step():
            terms = [x.formula if isinstance(x, Fact) else as_term(x) for x in (left, right)]
            factors = [t.args[0] - t.args[1] if t.op in _RELATIONS else t for t in terms]
            theorem = derived.sign_of_product(*factors)
            return Fact(theorem.formula, theorem)

    def obtain(
        self,
        names: Term | Sequence[Term],
        such_that: Term | Source,
        by: Hints = (),
        *,
        witness: Sequence[TermLike] = (),
    ) -> Fact:
        """Name values that exist: by a claim or fact that says so, or by proving a condition."""
        new = listed(names)
        wanted = exists(new, such_that) if isinstance(such_that, Term) else None
        with self._step(wanted):
            if isinstance(such_that, Source):
                theorem, by = self._scope.resolve(such_that), [such_that, *_hints(by)]
            else:
                theorem = self._prove(exists(new, such_that), by, witness)
            for var in new:
                theorem = self._name_witness(var, self._existence(theorem, by))
            self._note("obtain", theorem.formula, new, by=by)
            self._scope.learn(theorem)
            return Fact(theorem.formula, theorem)

    def solve(self, var: Term, condition: Term, by: Hints = ()) -> Fact:
        """Name the quotient that solves var·c = d. Other conditions on it may come before that."""
        with self._step(condition):
            return self.obtain(var, condition, by, witness=[derived.quotient(var, condition)])

    def let(self, var: Term, value: TermLike) -> Fact:
        """Give a number a name."""
        with self._step():
            term = as_term(value)
            existence = self._prove(exists(var, eq(var, term)), (), [term], only=True)
            return self._establish("let", self._name_witness(var, existence))

    def fix(self, *names: Term) -> None:
        """Make the goal's next ∀ variables arbitrary ones, and assume its premises."""
        with self._step():
            for var in names:
                while self.goal.op == "implies" or derived.is_defined(self.goal):
                    if self.goal.op == "implies":
                        self._assume_premises()
                    else:
                        self._scope.unfold_goal()
                self._fix([var])
            self._assume_premises()

    def take(self, *values: TermLike) -> None:
        """Give values for the goal's leading ∃."""
        with self._step():
            block = self._scope.block
            for value in map(as_term, values):
                while derived.is_defined(self.goal):
                    self._scope.unfold_goal()
                if self.goal.op != "exists":
                    raise Rejected(f"the goal has no ∃ left for {value}")
                self._scope.require_fixed(value)
                block.closers.append(partial(derived.exhibit, self.goal, [value]))
                block.goal = body_at(self.goal, value)
            self._note("take", None, [as_term(value) for value in values])

    @contextmanager
    def proving(self, formula: Term, *, fix: Sequence[Term] | None = None) -> Iterator[Fact]:
        """A block that proves a formula, with its leading ∀ fixed and its premises assumed.

        `fix` names the variables, and opens a definition to find them. To prove ¬p, the block
        assumes p, and must reach a contradiction.
        """
        with self._step(formula):
            self._scope.require_fixed(formula)
            self._note("claim", formula)
            self._scope.blocks.append(Block(formula))
            self._introduce() if fix is None else self.fix(*fix)
            if self.goal.op == "not":
                self._assume_opposite()
        fact = Fact(formula)
        yield fact
        fact.theorem = self._close()
        self._scope.learn(fact.theorem)

    @contextmanager
    def case(self, condition: Term) -> Iterator[None]:
        """A block that proves the goal where a condition holds."""
        with self._step(condition):
            self._scope.require_fixed(condition)
            self._note("case", condition)
            self._scope.blocks.append(Block(implies(condition, self.goal)))
            self._scope.assume_premise()
        yield
        self._scope.learn(self._close())

    def by_contradiction(self) -> None:
        """Assume that the goal is false. What remains is to reach a contradiction."""
        with self._step():
            self._assume_opposite()

    def same(self, left: Term, right: Term, by: Hints = ()) -> Fact:
        """Prove f(g, …) = f(h, …) by showing that the arguments agree, functions everywhere."""
        with self._step(eq(left, right)):
            if left.op != "apply" or right.op != "apply" or len(left.args) != len(right.args):
                raise Rejected("the two sides must be applications to as many arguments")
            links = []
            for n, (old, new) in enumerate(zip(left.args, right.args, strict=True)):
                if old != new:
                    hole = variable("hole·", old.sort)
                    context = apply(*right.args[:n], hole, *left.args[n + 1 :])
                    link = rules.congruence(lam(hole, context), old, new)
                    links.append(self._detach(link, by))
            return self._establish("have", rules.decide(eq(left, right), *links), by)

    def rewrite(self, target: Term | Source, equation: Source) -> Fact:
        """Put an equation's right side for its left, under binders too, in a fact or a term.

        For a term, the result is that it equals its rewritten form.
        """
        with self._step():
            law = self._scope.resolve(equation)
            while law.formula.op == "implies":
                law = self._detach(law, ())
            if law.formula.op != "=":
                raise Rejected(f"{law.formula} is not an equation")
            known = self._scope.resolve(target) if isinstance(target, Source) else target
            term = known.formula if isinstance(known, Theorem) else known
            old, new = law.formula.args
            hole = variable("hole·", old.sort)
            context = lam(hole, derived.replace(term, old, hole))
            theorem = rules.modus_ponens(rules.congruence(context, old, new), law)
            if isinstance(known, Theorem):
                theorem = rules.modus_ponens(theorem, known)
            return self._establish("have", theorem, [equation])

    def inequality(self, formula: Term, where: Term | Sequence[Term] = ()) -> Fact:
        """Prove a relation in exp, log and the like, from conditions that the scope gives."""
        from verify.search.tactics.elementary import certified

        with self._step(formula):
            self._scope.require_fixed(formula)
            theorem = certified(formula, listed(where))
            return self._establish("have", self._detach(theorem, ()) if listed(where) else theorem)

    def derive(self, tactic: Callable[[], Theorem], formula: Term | None = None) -> Fact:
        """Keep the Theorem that a tactic builds. The scope must give what it assumes."""
        with self._step(formula):
            theorem = tactic()
            self._scope.require_fixed(theorem.formula)
            for assumption in sorted(theorem.assumptions, key=str):
                theorem = self._detach(rules.discharge(assumption, theorem), ())
            return self._establish("have", theorem)

    def counterexample(self, **values: TermLike) -> None:
        """In a refutation, assume the statement at these values. A contradiction must follow."""
        with self._step():
            if self._refuted is None:
                raise Rejected("only a refutation has a counterexample, and it has one")
            theorem, left, self._refuted = self._refuted, dict(values), None
            while theorem.formula.op == "forall" and left:
                name = theorem.formula.hint
                if name not in left:
                    raise Rejected(f"the counterexample needs a value for {name}")
                self._counterexample[name] = value = as_term(left.pop(name))
                theorem = derived.specialise(theorem, value)
                self._scope.block.fixed += [
                    variable(*data)
                    for data in sorted(value.free)
                    if variable(*data) not in self._scope.fixed
                ]
            if left:
                raise Rejected(f"the statement has no variable {', '.join(left)}")
            self._note("counterexample", theorem.formula, list(self._counterexample.values()))
            self._scope.learn(theorem)

    def idea(self, words: str) -> None:
        """Say what the next steps are for. It is the proof's prose in a report, and not checked."""
        depth = len(self._scope.blocks) - 1
        self._outline.append(ProofLine(depth, "idea", words=" ".join(words.split())))

    def note(self, sentence: str) -> None:
        """Add a remark on the result, which a report sets beside it. It is not checked."""
        self._notes.append(sentence)

    def gather(self, parts: Sequence[Citable]) -> None:
        """Prove a goal that is the conjunction of these claims."""
        with self._step():
            theorems = [self._scope.resolve(part) for part in parts]
            self._scope.block.shown = rules.decide(self.goal, *theorems)
            self._note("show", self.goal, by=parts)

    def _prove(
        self, goal: Term, by: Hints = (), witness: Sequence[TermLike] = (), only: bool = False
    ) -> Theorem:
        if goal.sort != BOOL:
            raise Rejected(f"{goal} is not a formula")
        self._scope.require_fixed(goal)
        if witness:
            if derived.is_defined(goal):
                equation = rules.unfold(goal)
                body = self._prove(equation.formula.args[1], by, witness, only)
                return rules.modus_ponens(equation, body)
            value = as_term(witness[0])
            example = self._prove(body_at(goal, value), by, witness[1:], only)
            return derived.exhibit(goal, [value], example)
        hints, definitions = [], set()
        for hint in _hints(by):
            if isinstance(hint, Term):
                definitions.add(hint)
                if hint.sort == BOOL:
                    hints.append(self._prove(hint))
            else:
                hints.append(self._scope.resolve(hint))
        return self._prover.prove(goal, hints, [] if only else self._scope.facts, definitions)

    def _detach(self, implication: Theorem, by: Hints) -> Theorem:
        premise = implication.formula.args[0]
        with self._step(premise):
            try:
                return rules.modus_ponens(implication, self._prove(premise, by))
            except NoProof:
                # One at a time, the parts either all go through or show which is missing.
                parts = [self._premise(part, by) for part in _conjuncts(premise)]
                return rules.modus_ponens(implication, rules.decide(premise, *parts))

    def _premise(self, formula: Term, by: Hints) -> Theorem:
        with self._step(formula):
            try:
                return self._prove(formula, by)
            except NoProof as error:
                raise NoProof(f"This premise is missing: {formula}\n{error}") from None

    def _existence(self, theorem: Theorem, by: Hints) -> Theorem:
        while theorem.formula.op != "exists":
            if theorem.formula.op == "implies":
                theorem = self._detach(theorem, by)
            elif derived.is_defined(theorem.formula):
                theorem = derived.unfolded(theorem)
            else:
                raise Rejected(f"this does not say that something exists: {theorem.formula}")
        return theorem

    def _name_witness(self, var: Term, existence: Theorem) -> Theorem:
        self._scope.name(var)
        block = self._scope.block
        block.closers.append(partial(rules.obtain, var, existence))
        return self._scope.suppose(body_at(existence.formula, var))

    def _introduce(self) -> None:
        if names := leading_variables(self.goal):
            self._fix(names)
        self._assume_premises()

    def _fix(self, names: Sequence[Term]) -> None:
        self._scope.fix_variables(fixed := tuple(names))
        last = self._outline[-1] if self._outline else None
        if last and last.verb == "fix" and last.depth == len(self._scope.blocks) - 1:
            fixed = self._outline.pop().terms + fixed
        self._note("fix", None, fixed)

    def _assume_premises(self) -> None:
        while self.goal.op == "implies":
            self._note("assume", self._scope.assume_premise())

    def _assume_opposite(self) -> None:
        block, goal = self._scope.block, self.goal
        block.closers.append(partial(rules.decide, goal))
        block.goal = implies(goal.args[0] if goal.op == "not" else ~goal, FALSE)
        self._assume_premises()

    def _establish(self, verb: str, theorem: Theorem, by: Hints = ()) -> Fact:
        self._note(verb, theorem.formula, theorem=theorem, by=by)
        self._scope.learn(theorem)
        return Fact(theorem.formula, theorem)

    def _note(
        self,
        verb: str,
        formula: Term | None,
        terms: Sequence[Term] = (),
        theorem: Theorem | None = None,
        by: Hints = (),
    ) -> None:
        named = [hint.id for hint in map(_origin, _hints(by)) if isinstance(hint, Citable)]
        used = named if theorem is None else {name for name, _ in theorem.citations}
        cites = tuple(dict.fromkeys(name for name in named if name in used))
        self._outline.append(
            ProofLine(len(self._scope.blocks) - 1, verb, formula, tuple(terms), cites)
        )

    def _close(self) -> Theorem:
        shown = self._scope.block.shown
        if shown is None or shown.formula != self.goal:
            self.show()
            return self._close()
        with self._step():
            return self._scope.close(shown)

    @contextmanager
    def _step(self, goal: Term | None = None) -> Iterator[None]:
        try:
            yield
        except StepFailed:
            raise
        except Rejected as error:
            file, line = self._end or caller()
            facts = "".join(f"\n  {fact.formula}" for fact in self._scope.facts) or " none"
            wanted = self.goal if goal is None else goal
            raise StepFailed(
                f"{file}:{line}: this step does not go through.\n"
                f"Goal:\n  {wanted}\nFacts in scope:{facts}\n{error}"
            ) from None


def run(statement: Term, script: Callable[[Proof], None], refute: bool = False) -> Finished:
    """Run a proof of the statement or, with `refute`, of its negation."""
    goal = ~statement if refute else statement
    proof = Proof(goal)
    scope = proof._scope
    if refute:
        scope.block.closers += [partial(rules.decide, goal), partial(rules.discharge, statement)]
        scope.block.goal, proof._refuted = FALSE, scope.suppose(statement)
    else:
        names = leading_variables(goal)
        repeated = next((n for n, var in enumerate(names) if var in names[:n]), None)
        if names := names[:repeated]:
            proof._fix(names)
        proof._assume_premises()
    script(proof)
    if code := getattr(script, "__code__", None):
        proof._end = code.co_filename, max(line or 0 for *_, line in code.co_lines())
    if len(scope.blocks) != 1:
        raise StepFailed("a block of the proof was never closed")
    theorem = proof._close()
    proof._prover = StepProver()  # The old one holds megabytes, and may lie in a cycle.
    if theorem.formula != goal or theorem.assumptions:
        raise StepFailed(f"the proof arrives at another statement: {theorem}")
    return Finished(theorem, proof._outline, proof._counterexample, tuple(proof._notes))
