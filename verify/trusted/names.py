"""Which names can be printed without reading as something else."""

import re
import unicodedata
from collections.abc import Collection, Iterable

GREEK = dict(
    zip(
        "αβγδεζηθικλμνξρστυφχψωΓΔΘΛΞΦΨΩ",
        re.findall(
            r"\w+",
            "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi rho sigma "
            "tau upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Phi Psi Omega",
        ),
        strict=True,
    )
)
_LOOK_ALIKES = dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΥΧον", "ABEZHIKMNOPTYXov", strict=True))
_LETTERS = re.compile("[A-Za-z_α-ωΑ-Ωϕϵℓ][A-Za-z0-9_α-ωΑ-Ωϕϵℓ]*'*")


def is_plain(name: str) -> bool:
    """Whether it is one word in letters that look like no others: ASCII, and most of Greek."""
    return bool(_LETTERS.fullmatch(name)) and _LOOK_ALIKES.keys().isdisjoint(name)


def confusion(names: Iterable[str], reserved: Collection[str]) -> str | None:
    """Why one of these variables could be taken for another, or for a reserved word."""
    seen: dict[str, str] = {}
    for name in sorted(set(names)):
        if not _LETTERS.fullmatch(name):
            return f"{name!a} is not a name in Latin or Greek letters"
        letters = unicodedata.normalize("NFKC", name)
        for spelling in (_LOOK_ALIKES, GREEK):
            written = "".join(spelling.get(letter, letter) for letter in letters)
            if written in reserved:
                return f"a variable called {name} would be read as the built-in {written}"
            if seen.setdefault(written, name) != name:
                return f"a variable called {name} would be read as {seen[written]}"
    return None
