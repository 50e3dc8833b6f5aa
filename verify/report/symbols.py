"""Names as LaTeX: `eta1` is η₁, `f_hat` is f̂, and any other text stays text."""

import re

from verify.trusted.kernel.terms import BOOL, REAL, Sort

# How a sort is printed, and what it stands for. Any other is printed by its name.
SORTS: dict[Sort, tuple[str, str]] = {}

_GREEK = {
    *("alpha", "beta", "gamma", "delta", "zeta", "eta", "theta", "iota", "kappa", "lambda", "mu"),
    *("nu", "xi", "pi", "rho", "sigma", "tau", "chi", "psi", "omega", "ell"),
    *("Gamma", "Delta", "Theta", "Lambda", "Xi", "Pi", "Sigma", "Phi", "Psi", "Omega"),
}
_SPELLINGS = {
    "phi": r"\varphi",
    "epsilon": r"\varepsilon",
    "eps": r"\varepsilon",
    "lam": r"\lambda",
}
_ACCENTS = {"hat": r"\hat", "bar": r"\bar", "tilde": r"\tilde"}
_SUPERSCRIPTS = {"star": r"\ast", "plus": "+", "minus": "-"}
_NAME = re.compile(r"([^\W\d_]+)(\d*)((?:_[^\W_]+)*)_?('*)")


def words(text: str, font: str = r"\mathrm") -> str:
    """Any text in one font, with nothing in it that LaTeX or Markdown would act on."""
    safe = re.sub(r"[^\w .,:;()'+=/-]", "?", text).replace("_", r"\_").replace(" ", r"\ ")
    return f"{font}{{{safe}}}"


def name(text: str, upright: bool = False) -> str:
    """A variable's name or, with `upright`, a constant's."""
    font = r"\mathrm" if upright else r"\mathit"
    match = _NAME.fullmatch(text.replace("·", "'"))
    base = _letter(match[1]) if match else None
    if match is None or (base is None and match[3]):
        return words(text, font)
    base = base or words(match[1], font)
    below, above = [match[2]] if match[2] else [], []
    for suffix in match[3].split("_")[1:]:
        if suffix in _ACCENTS:
            base = f"{_ACCENTS[suffix]}{{{base}}}"
        elif suffix in _SUPERSCRIPTS:
            above.append(_SUPERSCRIPTS[suffix])
        else:
            below.append(_letter(suffix) or words(suffix))
    above += [r"\prime"] * len(match[4])
    subscript = f"_{{{','.join(below)}}}" if below else ""
    return base + subscript + (f"^{{{' '.join(above)}}}" if above else "")


def typing(sort: Sort) -> str:
    """What follows a variable to declare it. A function that is true or false is a set."""
    if sort.parts[1:] == (BOOL,):
        return rf"\subseteq {sort_name(sort.parts[0], nested=True)}"
    return (r"\colon " if sort.parts else r"\in ") + sort_name(sort)


def sort_name(sort: Sort, nested: bool = False) -> str:
    if sort.parts[1:] == (BOOL,):
        return f"2^{{{sort_name(sort.parts[0])}}}"
    if sort.parts:
        arrow = rf"{sort_name(sort.parts[0], nested=True)} \to {sort_name(sort.parts[1])}"
        return f"({arrow})" if nested else arrow
    if sort in SORTS:
        return SORTS[sort][0]
    return r"\mathbb{R}" if sort == REAL else words(sort.name, r"\mathsf")


def sorts_within(sort: Sort) -> set[Sort]:
    return {sort}.union(*map(sorts_within, sort.parts))


def _letter(text: str) -> str | None:
    if text in _GREEK:
        return f"\\{text}"
    return text if len(text) == 1 else _SPELLINGS.get(text)
