"""When two names are one: `x_1` and `x1`, `α` and `alpha`, `ϵ` and `ε`."""

import re
import unicodedata
from collections.abc import Iterable

from verify.trusted.errors import InputError
from verify.trusted.names import GREEK

SHORT_FORMS = {
    **{"eps": "epsilon", "varepsilon": "epsilon", "varphi": "phi", "vartheta": "theta"},
    **{"varrho": "rho", "lam": "lambda", "lamda": "lambda", "lmbda": "lambda"},
}
LETTER_NAMES = frozenset({*GREEK.values(), *SHORT_FORMS, "pi", "ell"})
FUNCTION_LETTERS = re.compile(r"([fghlA-JL-Z]|ℓ|ell|phi|sigma|σ|psi|[φϕψΓΦΨ]|Gamma|Phi|Psi)(_.*)?")
"""Before a bracket these look like functions, so they are not taken for factors."""
_LOOKALIKES = str.maketrans("ΑΒΕΖΗΙΚΜΝΟΡΤΥΧος", "ABEZHIKMNOPTYXoσ")
_QUOTED = 60


def shortened(subject: object) -> str:
    """A formula or a name for an error message, cut short if it is long."""
    text = " ".join(str(subject).split())
    return text if len(text) <= _QUOTED else text[: _QUOTED - 1] + "…"


def quoted(subject: object) -> str:
    return f"`{shortened(subject)}`"


def either(one: object, other: object) -> str:
    """The message for a formula with two readings."""
    return f"this could mean {shortened(one)} or {shortened(other)}: write one of them"


def sound(name: str) -> str:
    """What the name is called aloud, which its spellings share."""
    plain = unicodedata.normalize("NFKC", name.replace("ℓ", "ell")).translate(_LOOKALIKES)
    spelt = "".join(GREEK.get(letter, letter) for letter in plain)
    return re.sub("[A-Za-z]+", lambda word: SHORT_FORMS.get(word[0], word[0]), spelt).replace(
        "_", ""
    )


def refuse_two_spellings(names: Iterable[str]) -> None:
    seen: dict[str, str] = {}
    for name in sorted(set(names)):
        if (other := seen.setdefault(sound(name), name)) != name:
            raise InputError(
                f"{quoted(other)} and {quoted(name)} could be one variable or two:"
                " spell them alike, or give one another name"
            )
