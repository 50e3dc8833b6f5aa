"""Rewrite the set phrases of papers and code, such as `phi(x) =`, `f_y(x)` and `j ∈ [K]`."""

import re

from lark import Token

from verify.read.functions import CONSTANTS, FUNCTION_NAMES, OVER_CLASSES, VERBS
from verify.read.names import either, quoted, refuse_two_spellings, sound
from verify.read.setting import SCORE, Setting
from verify.read.tokens import (
    Misread,
    group_end,
    kind_at,
    outermost,
    rewritten,
    spelt,
)

_NAME = r"[^\W\d]\w*'*"
_MODULES = (
    "np|numpy|[Mm]ath|torch|jnp|jax|lax|tf|keras|ops|sp|sympy|scipy|special|nn|functional|F|K|cp"
)
_REDUCERS = {f"reduce_{name}" for name in ("mean", "sum", "max", "min", "logsumexp")}
_BOUND = r"(?:[^\s,()\[\]]+|\( [^,()]+ \))(?: (?:[^\s,()\[\]]+|\( [^,()]+ \))){0,15}"
_WITHIN = rf"(?:^|(?<=[(,] )|(?<=\bif )|(?<=\band )|(?<=\bor ))({_NAME}) (?:in|∈)"
_INPUT = r"\( [xX](?:_[in])? \)"
_COMMON = (
    (r"[.,;](?!.)|^return", ""),
    (r"[∑Σ](?= _)|∑", "sum"),
    (r"_ (?:\+|\{ \+ \})|\^ \{ \+ \}", "₊"),
    (rf"{_WITHIN} \[ ({_BOUND}) , ({_BOUND}) \]", r"\2 <= \1 <= \3"),
    (rf"{_WITHIN} \[ ({_BOUND}) , ({_BOUND}) \)", r"\2 <= \1 < \3"),
    (rf"{_WITHIN} \( ({_BOUND}) , ({_BOUND}) \]", r"\2 < \1 <= \3"),
    (rf"{_WITHIN} \( ({_BOUND}) , ({_BOUND}) \)", r"\2 < \1 < \3"),
    (r"- (?:inf|oo|∞) <|< (?:\+ )?(?:inf|oo|∞)", ""),
)
_LINEAR = r"(?:w|theta|θ|beta|β) \^ (?:T|\{ T \}) x(?:_i)?|⟨ (?:w|theta|θ) , x(?:_i)? ⟩"
_LABEL = "Y|y_[in]|y_true"
_BINARY = (
    (rf"[yY](?:_i)?[fgh] {_INPUT}", f"y * {SCORE}"),
    (rf"\( (?:{_LINEAR}) \+ b \)|{_LINEAR}", SCORE),
    (rf"[fghF](?:_\w+)? {_INPUT}|(?:ŷ|y_hat|yhat|y_pred)(?:_i)?", SCORE),
)
_CLASSES = r"\[ [A-Z] \]|Y|\{ 1 , (?:2 , )?(?:…|\. \. \.) , [A-Z] \}"
_NORM, _TWO = r"‖ ([^‖]+) ‖", r"(?:2|\{ 2 \})"
_EXTRA = "reject|abstain|defer|⊥"
_INDICES = (
    (rf"for ({_NAME}) in range \( K \) if", r", \1 ,"),
    (rf"for ({_NAME}) in range \( K \)", r", \1"),
    (rf"({_NAME}) (?:∈|in) (?:{_CLASSES}) ∖ (?:\{{ y \}}|y)", r"\1 != y"),
    (rf"({_NAME}) (?:∈|in) (?:{_CLASSES}) ∪ (?:\{{ ⊥ \}}|⊥)", r"\1 <= K + 1"),
    (rf"({_NAME}) (?:∈|in) (?:{_CLASSES})", r"\1"),
    (r":", ","),
    (rf"{_NORM}(?: _ {_TWO})? \^ {_TWO}|{_NORM} \^ {_TWO} _ {_TWO}", r"sum ( ( \1 \2 ) ^ 2 )"),
    (rf"{_NORM} _ (?:1|\{{ 1 \}})", r"sum ( abs ( \1 ) )"),
    (rf"{_NORM}(?: _ {_TWO})?", r"sqrt ( sum ( ( \1 ) ^ 2 ) )"),
)
_INDEX = rf"(?:{_NAME}|[0-9]+|⊥)(?: [-+] [0-9]+)?"
_PROBABILITIES = re.compile(r"([pqP]|probs?|pi|π|[yp]_hat|ŷ|y_pred)")


def rephrased(tokens: list[Token], setting: Setting) -> tuple[list[Token], tuple[str, ...]]:
    """The tokens without set phrases, and the names in a heading such as `phi(x) =`."""
    tokens = rewritten(_joined(_without_modules(tokens)), _COMMON)
    tokens = _spelt_as(tokens, [*setting.parameters, *setting.constants])
    if setting.kind == "binary":
        tokens = _labelled(tokens)
    if setting.kind == "plain":
        return tokens, ()
    tokens, arguments = _without_heading(tokens)
    return (_indexed(tokens, setting) if setting.kind == "multiclass" else tokens), arguments


def _labelled(tokens: list[Token]) -> list[Token]:
    """Beside a label, `f(x)` and its like are the score."""
    if not any(re.fullmatch(f"y|{_LABEL}|[yY](_i)?[fgh]", token) for token in tokens):
        return tokens
    scored = rewritten(tokens, _BINARY)
    applied = re.findall(rf"(?<!\S)([fghF](?:_\w+)?) {_INPUT}", " ".join(tokens))
    if len(functions := sorted(set(applied))) > 1:
        raise Misread(f"a binary loss has one score: {either(*functions[:2])}", tokens[0])
    return rewritten(scored, [(_LABEL, "y")]) if SCORE in scored or "y_true" in tokens else tokens


def _without_modules(tokens: list[Token]) -> list[Token]:
    tokens = [t.update(value=t.removeprefix("reduce_")) if t in _REDUCERS else t for t in tokens]
    known = "|".join(sorted({*FUNCTION_NAMES, *VERBS, *CONSTANTS, "inf"}))
    return rewritten(tokens, [(rf"(?:(?:{_MODULES}) \. )+((?i:{known}))", r"\1")])


def _joined(tokens: list[Token]) -> list[Token]:
    """`x_{1}` is the name `x_1`, `y '` is `y'`, and `0{,}5` is a number."""
    result: list[Token] = []
    for token in tokens:
        result.append(token)
        tail = " ".join(result[-8:])
        if found := re.search(r"(?<!\S)([0-9]+) \{ , \} ([0-9]+)$", tail):
            word = f"{found[1]}.{found[2]}"
            if len(found[2]) == 3 and found[1] != "0":
                raise Misread(either(word, word.replace(".", "")), token)
        elif found := re.search(rf"(?<!\S)({_NAME}) '$", tail):
            word = f"{found[1]}'"
        elif found := re.search(
            rf"(?<!\S)({_NAME}) _ (?:\{{ ((?:[^\W_]+'* )+)\}}|([^\W_]+'*)\.?)$", tail
        ):
            word = f"{found[1]}_{(found[2] or found[3]).replace(' ', '')}"
            if found[1].lower() in FUNCTION_NAMES | VERBS or found[1] in ("Σ", "I"):
                continue
        else:
            continue
        count = found[0].count(" ") + 1
        result[-count:] = spelt(word, result[-count], token)
    return result


def _spelt_as(tokens: list[Token], names: list[str]) -> list[Token]:
    """Give each name the spelling that it has in `names`: `γ` is the parameter `gamma`."""
    refuse_two_spellings(token.value for token in tokens if token.type == "NAME")
    spellings = {sound(name): name for name in names}
    return [
        token.update(value=spellings.get(sound(token), token.value))
        if token.type == "NAME"
        else token
        for token in tokens
    ]


def _without_heading(tokens: list[Token]) -> tuple[list[Token], tuple[str, ...]]:
    signs = (i for i, token in outermost(tokens) if token in ("=", ":") or token.type == "DEFINES")
    end = next(signs, 0)
    if not end or not any(token.type == "NAME" for token in tokens[end:]):
        return tokens, ()
    head, body = tokens[:end], rewritten(tokens[end + 1 :], [("^return", "")])
    if tokens[end] == ":" and head[0] == "lambda":
        inside = head[1:]
    elif kind_at(head, 0) == "NAME":
        index = 2 if head[0] == "def" else 1
        while kind_at(head, index) in ("SUB", "POWER") and index + 1 < end:
            index = group_end(head, index + 1)
        if index < end and (head[index].type != "OPEN" or group_end(head, index) < end):
            return tokens, ()
        inside = head[index + 1 : -1]
    else:
        return tokens, ()
    if odd := [token for token in inside if token.type in ("SIGN", "NUMBER", "POWER")]:
        raise Misread("the left side may only name the loss and its arguments", odd[0])
    return body, tuple(token.value for token in inside if token.type == "NAME")


def _indexed(tokens: list[Token], setting: Setting) -> list[Token]:
    """Write each index of a vector as `_ { index }`, and call the scores f."""
    names = {*setting.parameters, *setting.constants}
    if "y" not in tokens:
        tokens = rewritten(tokens, [(r"(?<=\[ )(?:target|label)(?= \])", "y")])
    for example in "in":
        if example not in tokens:
            tokens = rewritten(tokens, [(f"y_{example}", "y")])
    tokens = [part for token in tokens for part in _split(token, setting)]
    tokens = _one_name_for_classes(rewritten(tokens, _INDICES), names)
    vectors = _vectors(tokens, setting)
    vector = "|".join(map(re.escape, ["f", *vectors, *setting.constants]))
    tokens = rewritten(
        tokens,
        [
            (rf"({vector}) {_INPUT}", r"\1"),
            (rf"({vector}) \( [xX] , ({_INDEX}) \)", r"\1 _ { \2 }"),
            (rf"({vector}) \( ({_INDEX}) \| [xX] \)", r"\1 _ { \2 }"),
            (rf"({vector}) (?:_ \{{ [(\[]|\[ \() ([0-9]+) [)\]] [}}\]]", r"largest ( \2 , \1 )"),
            (rf"({vector}|y|\)|\]) \[ ({_INDEX}) \]", r"\1 _ { \2 }"),
            (rf"(_ \{{ {_INDEX} \}}) \[ ({_INDEX}) \]", r"\1 _ { \2 }"),
            (rf"({vector}) \[ (- [0-9]+) \]", r"\1 _ { \2 }"),
            (rf"_ (?:\{{ (?:{_EXTRA}) \}}|{_EXTRA})", "_ { K + 1 }"),
            (rf"([}})]) {_INPUT}", r"\1"),
            (r"y _", "one_hot ( y ) _"),
        ],
    )
    return [part for t in tokens for part in (spelt(vectors[t], t) if t in vectors else [t])]


def _split(token: Token, setting: Setting) -> list[Token]:
    found = re.fullmatch(rf"(\w+?)_([^\W\d_]'*|[0-9]+|{_EXTRA})|(f)([0-9]+)", token)
    if not found or token in setting.parameters or token in setting.constants:
        return [token]
    base = found[1] or found[3]
    base = next((name for name in setting.constants if sound(name) == sound(base)), base)
    return spelt(f"{base} _ {{ {found[2] or found[4]} }}", token)


def _one_name_for_classes(tokens: list[Token], names: set[str]) -> list[Token]:
    """The upper end of `sum_{j=1}^C` is the number of classes, whatever it is called."""
    ends = re.findall(r"= 1(?: ,[^{}]*)? \} \^ (?:\{ )?([A-Zcmnk])(?!\S)", " ".join(tokens))
    indices = re.findall(r"(?:sum|max|min) _ (?:\{ )?(\w+)", " ".join(tokens))
    others = set(ends).difference(names, indices)
    if "K" in tokens or len(others) != 1:
        return tokens
    return rewritten(tokens, [(others.pop(), "K")])


def _vectors(tokens: list[Token], setting: Setting) -> dict[str, str]:
    """The names that stand for the scores or for their softmax, with what each becomes."""
    taken = {*setting.parameters, *setting.constants, *FUNCTION_NAMES, *VERBS, "y", "K", "I"}
    found: dict[str, Token] = {}
    for index, token in enumerate(tokens):
        before, after = tokens[max(index - 2, 0) : index], " ".join(tokens[index + 1 : index + 6])
        whole = before[1:] == ["("] and before[0].lower() in OVER_CLASSES and after[:1] in "),(/"
        whole = whole or (after[:2] == ". " and after.split()[1].lower() in OVER_CLASSES)
        indexed = re.match(rf"_|\[ {_INDEX} \]|\( [xX] [,|)]|\( {_INDEX} \| [xX] \)", after)
        if token.type == "NAME" and (whole or indexed) and taken.isdisjoint({token, token.lower()}):
            found.setdefault(token.value, token)
    chances = [name for name in found if _PROBABILITIES.fullmatch(name)]
    if setting.probability:
        bare = [t.value for t in tokens if re.fullmatch(r"p|q|pt|probs?", t) and t not in taken]
        if len(chances := chances or bare[:1]) != 1:
            raise Misread("with --probability, write the loss in p[y] and p[j]", tokens[0])
    elif chances:
        raise Misread(
            f"if {quoted(chances[0])} is the softmax of the scores, pass --probability;"
            " if it is a constant for each class, give its values with --constant",
            found[chances[0]],
        )
    scores = [name for name in found if name not in chances]
    if len(scores) > 1 or (scores not in ([], ["f"]) and "f" in tokens):
        listed = " and ".join(map(quoted, sorted({*scores, *{"f"}.intersection(tokens)})[:3]))
        raise Misread(
            f"{listed} each have an entry for each class: call the scores f, and give the values"
            " of a constant with --constant, as in w=1,2,4",
            found[next(name for name in scores if name != "f")],
        )
    return dict.fromkeys(scores, "f") | dict.fromkeys(chances, "softmax ( f )")
