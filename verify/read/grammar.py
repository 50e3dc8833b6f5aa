"""The one grammar, for plain text and for LaTeX, and the formula that each of its rules builds."""

import unicodedata
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

from lark import Lark, Token, Transformer_NonRecursive, v_args
from lark.exceptions import VisitError

from verify.read import indices
from verify.read.calls import Argument, call, limited, number, varies
from verify.read.functions import CONSTANTS, power
from verify.read.limits import MAX_DIGITS, within_limits
from verify.read.names import either, quoted
from verify.read.setting import Setting
from verify.read.tokens import Misread
from verify.trusted.expr import TRUE, Expr, all_of, apply, num, piecewise, sqrt, var

_GRAMMAR = r"""
?start: either | either IF either ELSE start -> conditional
?either: both (OR both)*
?both: negation (AND negation)*
?negation: chain | NOT negation -> negated
?chain: sum (RELATION sum)*
?sum: product | sum SIGN product -> added
?product: signed -> run | product TIMES signed -> multiplied
?signed: side_by_side | SIGN signed -> signed_run
side_by_side: factor+
?factor: postfix | postfix POWER exponent -> raised
    | FUNCTION scripts BARE exponent -> bare
    | BIG scripts product -> big
?exponent: factor | SIGN exponent -> signed_exponent
?postfix: atom | postfix SUPERSCRIPT -> superscript | postfix PLUS_PART -> plus_part
    | postfix SUB group -> subscript | postfix METHOD group -> method
?atom: NUMBER -> number
    | NAME -> name
    | ROOT atom -> root
    | group -> bracketed
    | BAR_OPEN start BAR_CLOSE -> absolute
    | FRACTION group group -> fraction
    | FUNCTION scripts group -> called
group: OPEN arguments? CLOSE
arguments: argument | arguments COMMA argument?
?argument: start | UNBOUNDED -> unbounded | KEYWORD argument -> keyword
scripts: (LOW OPEN arguments SCRIPT_CLOSE)? (HIGH OPEN start SCRIPT_CLOSE | RAISED)?

%declare IF ELSE OR AND NOT RELATION SIGN TIMES POWER FUNCTION BARE BIG SUPERSCRIPT PLUS_PART SUB
%declare METHOD NUMBER NAME ROOT BAR_OPEN BAR_CLOSE FRACTION OPEN CLOSE COMMA UNBOUNDED KEYWORD
%declare LOW HIGH SCRIPT_CLOSE RAISED
"""
_RELATIONS = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge", "==": "eq", "=": "eq", "!=": "ne"}
_RELATIONS |= {"≤": "le", "⩽": "le", "≥": "ge", "⩾": "ge", "≠": "ne"}


class _Piece(NamedTuple):
    """A parsed stretch of the text, with what is needed to tell whether it is ambiguous."""

    value: Argument
    first: Token
    shape: str = ""
    keyword: str = ""


class _Group(NamedTuple):
    opener: Token
    pieces: list[_Piece]


class _Scripts(NamedTuple):
    low: list[Expr]
    high: Expr | None


def _negative(term: Expr) -> Expr:
    return num(-term.value) if term.op == "num" and term.value > 0 else -term


def _quotient(top: Expr, bottom: Expr) -> Expr:
    """Keep `1/2` as one number, but `2/4` and `1/0` as typed."""
    if top.op == bottom.op == "num" and bottom.value > 1:
        value = top.value / bottom.value
        if value.denominator == bottom.value and top.value.denominator == 1:
            return num(value)
    return top / bottom


def _number(token: Token) -> Expr:
    text = unicodedata.normalize("NFKC", token).replace("⁄", "/").replace("−", "-")
    if text[-1].isalpha():
        return -var(text[1:]) if text[0] == "-" else var(text)
    digits, _, exponent = text.lower().partition("e")
    if len(exponent) > 6 or len(digits) + abs(int(exponent or 0)) > MAX_DIGITS:
        raise Misread(f"a number is too large: the limit is {MAX_DIGITS:,} digits", token)
    return num(Fraction(text))


@v_args(inline=True)
class _Builder(Transformer_NonRecursive[Token, _Piece]):
    def __init__(self, setting: Setting) -> None:
        super().__init__(visit_tokens=False)
        self.setting = setting
        self.averages: list[_Piece] = []

    def _term(self, piece: _Piece) -> Expr:
        return number(piece.value, self.setting)

    def formula(self, piece: _Piece) -> Expr:
        """A term, or a condition that stays one."""
        return piece.value if isinstance(piece.value, Expr) else self._term(piece)

    def _product(self, factors: Sequence[_Piece], start: Expr | None = None) -> Expr:
        result = self._term(factors[0]) if start is None else start * self._term(factors[0])
        for factor in factors[1:]:
            result = result * self._term(factor)
        return result

    def number(self, token: Token) -> _Piece:
        return _Piece(_number(token), token)

    def name(self, token: Token) -> _Piece:
        if token in self.setting.constants:
            return _Piece(self.setting.constants[token], token)
        if token == "f" and self.setting.kind == "multiclass":
            return _Piece(indices.score((indices.EACH, 0)), token)
        return _Piece(CONSTANTS.get(token, var(str(token))), token)

    def unbounded(self, token: Token) -> _Piece:
        return _Piece(str(token), token)

    def keyword(self, word: Token, piece: _Piece) -> _Piece:
        return piece._replace(keyword=str(word))

    def arguments(self, first: _Piece | list[_Piece], *rest: Any) -> list[_Piece]:
        return [first] if isinstance(first, _Piece) else [*first, *rest[1:]]

    def group(self, opener: Token, *rest: Any) -> _Group:
        return _Group(opener, rest[0] if len(rest) > 1 else [])

    def bracketed(self, group: _Group) -> _Piece:
        if not group.pieces or any(piece.keyword for piece in group.pieces):
            raise Misread("these brackets hold no formula", group.opener)
        if len(group.pieces) == 1:
            return _Piece(group.pieces[0].value, group.opener)
        return _Piece(tuple(map(self.formula, group.pieces)), group.opener)

    def scripts(self, *parts: Any) -> _Scripts:
        low = [self.formula(piece) for part in parts if type(part) is list for piece in part]
        high = [self._term(part) for part in parts if isinstance(part, _Piece)]
        high += [_number(part) for part in parts if getattr(part, "type", "") == "RAISED"]
        return _Scripts(low, high[0] if high else None)

    def root(self, sign: Token, operand: _Piece) -> _Piece:
        return _Piece(
            sqrt(self._term(operand)), sign, "" if operand.first.type == "OPEN" else "root"
        )

    def absolute(self, opener: Token, inner: _Piece, _: Token) -> _Piece:
        return _Piece(abs(self._term(inner)), opener)

    def fraction(self, command: Token, *parts: _Group) -> _Piece:
        return _Piece(_quotient(*(self._term(self.bracketed(part)) for part in parts)), command)

    def subscript(self, base: _Piece, _: Token, index: _Group) -> _Piece:
        entry = indices.entry(self._term(base), self._term(self.bracketed(index)))
        return _Piece(entry, base.first)

    def superscript(self, base: _Piece, digits: Token) -> _Piece:
        return _Piece(power(self._term(base), _number(digits)), base.first, "superscript")

    def plus_part(self, base: _Piece, _: Token) -> _Piece:
        term = self._term(base)
        if base.shape == "superscript" and term.op == "pow":
            return _Piece(apply("max", 0, term.args[0]) ** term.args[1], base.first)
        return _Piece(apply("max", 0, term), base.first, "plus part")

    def raised(self, base: _Piece, _: Token, top: _Piece) -> _Piece:
        a, b = self._term(base), self._term(top)
        if top.shape == "plus part" and varies(a):
            # Typeset, (1-x)^2_+ and (1-x)_+^2 are the same thing.
            return _Piece(apply("max", 0, a) ** b.args[1], base.first)
        # x^2 y is plainly a product, but e^2x and e^-ax may mean e^(2x) and e^(-ax).
        open_ended = top.first.type in ("NUMBER", "NAME") and not varies(a)
        return _Piece(power(a, b), base.first, "power" if open_ended else "")

    def signed_exponent(self, sign: Token, operand: _Piece) -> _Piece:
        term = self._term(operand)
        return _Piece(_negative(term) if sign == "-" else term, operand.first)

    def side_by_side(self, *factors: _Piece) -> list[_Piece]:
        for left, right in pairwise(factors):
            a, b, start = self._term(left), self._term(right), right.first
            mixed = (
                left.first.type == "NUMBER" and start.type == "FRACTION" and a.op == b.op == "num"
            )
            # In `x + 1 (x > 0)` the brackets hold a side condition.
            aside = start == "(" and self.formula(right).is_condition
            if start.type == "NUMBER" or mixed or aside:
                raise Misread(f"an operator is missing before {quoted(start)}", start)
            if left.shape == "bare" and start.type not in ("FUNCTION", "BIG"):
                raise Misread(either(a * b, f"{left.first}(… * {b})"), start)
            loose = not varies(a) or start.type == "NAME"
            if left.shape == "root" or (left.shape == "power" and loose):
                raise Misread(either(a * b, a.with_args(*a.args[:-1], a.args[-1] * b)), start)
        return list(factors)

    def signed_run(self, sign: Token, factors: list[_Piece]) -> list[_Piece]:
        term = self._term(factors[0])
        return [factors[0]._replace(value=_negative(term) if sign == "-" else term), *factors[1:]]

    def run(self, factors: list[_Piece]) -> _Piece:
        if len(factors) == 1:
            return factors[0]
        return _Piece(self._product(factors), factors[0].first, _product_shape(factors))

    def multiplied(self, left: _Piece, operator: Token, factors: list[_Piece]) -> _Piece:
        a, b = self._term(left), self._term(factors[0])
        if operator == "*":
            return _Piece(self._product(factors, a), left.first, _product_shape(factors))
        if len(factors) > 1:
            one = self._product(factors[1:], _quotient(a, b))
            raise Misread(either(one, a / self._product(factors)), operator)
        if left.shape == "bare" and factors[0].shape != "bare":
            raise Misread(either(a / b, f"a function of the quotient by {b}"), operator)
        _require_closed(factors[0])
        return _Piece(_quotient(a, b), left.first, _product_shape(factors))

    def added(self, left: _Piece, sign: Token, right: _Piece) -> _Piece:
        a, b = self._term(left), self._term(right)
        return _Piece(a + b if sign == "+" else a - b, left.first)

    def chain(self, *parts: Any) -> _Piece:
        links = zip(pairwise(map(self.formula, parts[::2])), parts[1::2], strict=True)
        return _Piece(all_of(*(apply(_RELATIONS[s], *sides) for sides, s in links)), parts[0].first)

    def negated(self, word: Token, condition: _Piece) -> _Piece:
        return _Piece(~self.formula(condition), word)

    def both(self, *parts: Any) -> _Piece:
        return _Piece(apply("and", *map(self.formula, parts[::2])), parts[0].first)

    def either(self, *parts: Any) -> _Piece:
        return _Piece(apply("or", *map(self.formula, parts[::2])), parts[0].first)

    def conditional(self, *parts: Any) -> _Piece:
        value, test, other = map(self.formula, parts[::2])
        rest = other.branches if other.op == "piecewise" else [(other, TRUE)]
        return _Piece(piecewise((value, test), *rest), parts[0].first)

    def big(self, word: Token, scripts: _Scripts, body: _Piece) -> _Piece:
        term = self._term(body)
        index, value = limited(word.lower(), *scripts, term, self.setting)
        tail = body.shape in ("product", "bare") and term.op in ("mul", "div")
        open_ended = tail and not indices.mentions(term.args[1], index)
        return _Piece(within_limits(value), word, "open sum" if open_ended else "")

    def bare(self, function: Token, scripts: _Scripts, _: Token, operand: _Piece) -> _Piece:
        _require_closed(operand)
        return self.called(function, scripts, _Group(function, [operand]))._replace(shape="bare")

    def method(self, base: _Piece, name: Token, group: _Group) -> _Piece:
        # Otherwise `cv.log(x)`, with a prefix that we do not know, would have the variable cv.
        most = 0 if name.lower() in ("log", "ln", "max", "min", "where") else 2
        most = 1 if name.lower() in ("maximum", "minimum", "fmax", "fmin") else most
        if sum(not piece.keyword for piece in group.pieces) > most:
            raise Misread(f"unknown prefix, or wrong arguments for `.{name}`", name)
        whole = self.called(name, _Scripts([], None), _Group(name, [base, *group.pieces]))
        return whole._replace(first=base.first)

    def called(self, function: Token, scripts: _Scripts, group: _Group) -> _Piece:
        name = function.lower()
        given = [piece.value for piece in group.pieces if not piece.keyword]
        keywords = {piece.keyword: piece.value for piece in group.pieces if piece.keyword}
        if name in ("mean", "sum") and len(given) == 1 and self.setting.kind == "binary":
            self.averages.append(_Piece(given[0], function))
            return self.averages[-1]
        try:
            value = call(name, given, keywords, self.setting)
        except TypeError:
            raise Misread(f"wrong arguments for `{function}`", function) from None
        if len(scripts.low) == 1 and name == "log":
            value = value / apply("log", *scripts.low)
        elif len(scripts.low) == 1 and indices.is_vector(value):
            value = indices.entry(value, *scripts.low)
        elif scripts.low:
            raise Misread(f"`{function}` takes no subscript", function)
        if scripts.high is not None:
            if scripts.high.op != "num" or scripts.high.value < 0:
                raise Misread(either(f"a power of {function}", "its inverse"), function)
            value = value**scripts.high
        return _Piece(within_limits(value), function)


def _product_shape(factors: Sequence[_Piece]) -> str:
    return "bare" if factors[-1].shape == "bare" else "product"


def _require_closed(piece: _Piece) -> None:
    if piece.shape == "open sum":
        raise Misread(
            f"the last factor could be in or after `{piece.first}`: add brackets", piece.first
        )


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer="basic", maybe_placeholders=False)


def build(tokens: Sequence[Token], setting: Setting) -> Expr:
    """Raises Misread, InputError, or Lark's UnexpectedToken."""
    parser = _parser().parse_interactive("")
    for token in tokens:
        parser.feed_token(token)
    builder = _Builder(setting)
    try:
        whole = builder.transform(parser.feed_token(Token("$END", "")))
    except VisitError as fault:
        raise fault.orig_exc from None
    # The loss `[z <= 0]` is an indicator, though no arithmetic says so.
    iverson = setting.kind != "plain" and tokens[0] in ("[", "⟦") and tokens[-1] in ("]", "⟧")
    formula = number(whole.value, setting) if iverson else builder.formula(whole)
    for average in builder.averages:
        if average.value not in (formula, *(formula.args if formula.op == "neg" else ())):
            raise Misread(
                f"`{average.first}` couples the examples: give the loss of one", average.first
            )
    return formula
