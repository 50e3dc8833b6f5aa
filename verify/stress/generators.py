"""Random losses and inequalities as text, many of them close to where the verdict changes."""

import re
from fractions import Fraction
from random import Random

_SIZES = ("1", "1", "2", "3", "(1/2)", "(1/3)", "(3/2)", "(1/4)", "(2/3)", "5", "(1/10)")
_PLACES = ("0", "0", "1", "1", "(1/2)", "2", "(-1)", "(-1/2)", "(3/2)", "(1/3)")

# Templates. X is the variable, U the variable scaled and shifted, A and B positive numbers,
# C a place, and D a number that is 0 or very near it. Each letter is drawn once for a template.
_SMOOTH = (
    *("exp(-U)", "log(1 + exp(-U))", "(1 - U)**2", "(sqrt(1 + U**2) - U)", "log(cosh(1 - U))"),
    *("(1 - U)**4", "cosh(U - 1)", "(exp(-U) + U/(1 + A) + 1)", "sqrt(A + (1 - U)**2)"),
)
_KINKED = (
    *("Max(0, 1 - U)", "Max(0, 1 - U)**2", "Abs(1 - U)", "Max(0, 1 - U)**(3/2)"),
    *("Max(0, 1 - U, A - B*X)", "Max(0, A - X)**3", "Max(exp(-X), A)", "Max(1 - X, (X - 1)*A)"),
    "Piecewise((-4*U, U < -1), (Max(0, 1 - U)**2, True))",
    "Piecewise((1 - U, U < 0), (exp(-U), True))",
    "Piecewise((2 - U, U < 1), (1/U, True))",
)
_NON_CONVEX = (
    *("1/(1 + exp(U))", "(1 - tanh(U))", "Min(A, Max(0, 1 - U))", "1/(1 + exp(U))**2"),
    *("(1 - exp(-(1 - U)**2))", "log(1 + (1 - U)**2)", "(pi/2 - atan(U))", "(1 - erf(U))"),
    *("(1 - U)**2/(A + (1 - U)**2)", "Min(1 + A, exp(-U))", "exp(-U**2)", "sqrt(Abs(1 - U))"),
    *("Min((1 - X)**2, A + (X + B)**2)", "(1 - U/sqrt(1 + U**2))", "Max(0, 1 - Abs(U))"),
    *("Min(Abs(X - A), B + Abs(X - C))", "(X**2 - A)**2", "log(1 + Max(0, 1 - U))"),
)
_JUMPING = (
    *("Piecewise((A, X < C), (0, True))", "Piecewise((A, X <= C), (0, True))"),
    *("Piecewise((A, X < C), (exp(-X), True))", "Piecewise((A + Abs(X), X <= C), (B, True))"),
    *(
        "Piecewise((A, X == C), (Max(0, 1 - X), True))",
        "Piecewise((A, Abs(X) < B), (1, X < 0), (0, True))",
    ),
    "Piecewise((1 + A, X < 0), (1, X <= B), (0, True))",
)
_NEAR_THRESHOLD = (
    *("Max(0, 1 - X) + Max(0, -X)*Abs(D)", "Max(0, 1 - X, 1 - (1 + D)*X)", "(X - D)**2"),
    *("Max(0, D - X)", "Max(0, D - X)**2", "exp(-X) + (1 + D)*Max(0, X + A)", "cosh(X - D)"),
    *("Piecewise((1, X < D), (0, True))", "Piecewise((1, X <= D), (0, True))", "exp(-X) + D"),
    *("log(1 + exp(-X)) + (1/2 + D)*Max(0, X + 1)", "Min(1 + D, Max(0, 1 - X))", "Abs(X - D)"),
    *("Min((1 - X)**2, (X + 2)**2 + Abs(D))", "(1 - X)**2 + (1 + D)*2*exp(-X**2/2)"),
    *("1/(1 + exp(X)) + Abs(D)*X**2", "exp(-X) + (1 + D)*exp(X)", "Max(0, 1 - X) + Abs(D)*Abs(X)"),
    *("Piecewise((1 + D - X, X < 0), (exp(-X), True))", "1 - (1 + D)*tanh(X)"),
    "Max(0, 1 - X) + Abs(D)*Max(0, 1 - 1000*Abs(X - C))",
    "Piecewise((1 + D, X < -A), (Max(0, 1 - X), True))",
)

# Statements that are true and tight when D is 0, with their conditions.
_TIGHT = (
    ("exp(U) >= 1 + U + D", ""),
    ("exp(X) >= 1 + (1 + D)*X", ""),
    ("log(X) <= X/A - 1 + log(A) + D", "X > 0"),
    ("log(1 + X) >= X/(1 + X) + D*X**2", "X > -1"),
    ("cosh(X) <= exp((1/2 + D)*X**2)", ""),
    ("cosh(U) >= 1 + (1/2 + D)*U**2", ""),
    ("tanh(X) <= (1 + D)*X", "X >= 0"),
    ("atan(X) >= X - (1/3 + D)*X**3", "X >= 0"),
    ("atan(U) <= pi/2 + D", ""),
    ("erf(X) <= (2/sqrt(pi) + D)*X", "X >= 0"),
    ("X*log(X) >= -exp(-1) + D", "X > 0"),
    ("X*exp(-A*X) <= exp(-1)/A + D", ""),
    ("X + A/X >= 2*sqrt(A) + D", "X > 0"),
    ("sqrt(X) <= (X + A**2)/(2*A) + D", "X >= 0"),
    ("(X**2 - A)**2 >= D", ""),
    ("1 - sqrt(1 - X**2) >= (1/2 + D)*X**2", "X >= 0;X <= 1"),
    ("(1 + X)*log(1 + X) + (1 - X)*log(1 - X) >= (1 + D)*X**2", "X > -1;X < 1"),
    ("log(1 + exp(-U)) >= log(2) - U/2 + D", ""),
    ("log(1 + exp(U)) <= Max(0, U) + log(2) + D", ""),
    ("(1 + X)**(1 + A) >= 1 + (1 + A + D)*X", "X >= -1"),
    ("X**X >= exp(-exp(-1)) + D", "X > 0"),
    ("1 - exp(-(1000*(X - C))**2) >= D", ""),
    ("exp(X)*Abs(D) <= 1 + X**2", "X <= 10*A"),
    ("X**2 + y**2 >= (2 + D)*X*y", ""),
    ("sqrt(X*y) <= (X + y)/2 + D", "X >= 0;y >= 0"),
    ("exp((X + y)/2) <= (exp(X) + exp(y))/2 + D", ""),
    ("X*y <= exp(X) + y*log(y) - y + D", "y > 0"),
    ("Abs(X + y) <= Abs(X) + (1 + D)*Abs(y)", ""),
    ("Abs(tanh(X) - tanh(y)) <= (1 + D)*Abs(X - y)", ""),
    ("X**2 + y**2 + z**2 >= (1 + D)*(X*y + y*z + z*X)", ""),
)
# True wherever they are defined, which the condition may or may not ensure.
_PARTIAL = (
    *("log(U) <= U", "sqrt(U)**2 == U", "U/U == 1", "exp(log(U)) == U", "0*log(U) == 0"),
    *("log(U**2) == 2*log(Abs(U))", "(U**2 - 1)/(U - 1) == U + 1", "U**(1/3) >= 0", "1/U**2 > 0"),
    *("sqrt(U**2) == U", "(U**2)**(1/2) >= U", "U**U > 0", "log(U) - log(U) <= 0", "1/(1/U) == U"),
    *("Max(1, sqrt(U)) >= 1", "Piecewise((1, U > 0), (2, U < 0)) > 0", "U <= 0 or log(U) < U"),
    *("sqrt(U)*sqrt(U + 1) == sqrt(U*(U + 1))", "log(U*(U - 1)) == log(U) + log(U - 1)"),
)
_DOMAINS = ("", "U > 0", "U >= 0", "U != 0", "U > D", "U >= D", "U > 1", "U < 0", "U >= 1")
_FUNCTIONS = ("exp", "log", "sqrt", "tanh", "cosh", "sinh", "atan", "erf", "Abs", "exp", "Abs")

# Each M is one margin loss, applied to what its brackets hold.
_SURROGATES = (
    *("Sum(M[f[y] - f[j]], j != y)", "Max(M[f[y] - f[j]], j != y)", "Sum(M[-f[j]], j != y)"),
    *("A*M[f[y]] + B*Sum(M[-f[j]], j != y)", "M[f[y] - Max(f[j], j != y)]", "M[f[y]]"),
    "(1/2 + D)*Max(0, 2 - f[y]) + (1/2 - D)*Sum(Max(0, 1 + f[j]), j != y)",
    "log(Sum(exp(A*f[j]), j)) - A*f[y] + Abs(D)*Sum(M[f[y] - f[j]], j != y)",
    "(1 - (exp(f[y])/Sum(exp(f[k]), k))**A)*B",
)


def _fill(template: str, random: Random) -> str:
    near = f"({random.choice('+-')}1e-{random.choice((1, 3, 6, 9, 12))})".replace("+", "")
    scaled = ("X", "X", f"({random.choice(_SIZES)}*X)", f"(X - {random.choice(_PLACES)})")
    text = template.replace("Abs", "abs").replace("U", random.choice(scaled))
    letters = {
        **{letter: random.choice(_SIZES) for letter in "AB"},
        **{"C": random.choice(_PLACES), "D": random.choice((near, near, "0")), "X": "x"},
    }
    return "".join(letters.get(char, char) for char in text).replace("abs", "Abs")


def loss(random: Random) -> str:
    if random.random() < 1 / 4:
        return _fill(random.choice(_NEAR_THRESHOLD), random)
    families = random.choices((_SMOOTH, _KINKED, _NON_CONVEX, _JUMPING), (3, 3, 3, 2), k=2)
    first, second = (_fill(random.choice(family), random) for family in families)
    weight = random.choice(_SIZES)
    joined = (
        f"{first} + {weight}*({second})",
        f"Max({first}, {second})",
        f"Min({first}, {second})",
    )
    return random.choices((first, *joined), (5, 3, 1, 1))[0]


def probability(random: Random) -> str:
    denominator = random.choice((2, 3, 4, 5, 10, 17, 100))
    return str(Fraction(random.randint(0, denominator), denominator))


def inequality(random: Random) -> tuple[str, list[str]]:
    """A statement and its conditions."""
    style = random.choices(("tight", "partial", "free"), (2, 1, 1))[0]
    if style == "tight":
        statement, given = random.choice(_TIGHT)
        statement = statement.replace("=", "") if random.random() < 1 / 4 else statement
    elif style == "partial":
        statement, given = random.choice(_PARTIAL), random.choice(_DOMAINS)
    else:
        statement = f"{_term(random, 3)} {random.choice(('<', '<=', '>', '>='))} {_term(random, 2)}"
        given = random.choice(("", "X > 0", "X > C;X < C + A", "X >= C;X <= C + A"))
    statement, *conditions = _fill(f"{statement};{given}".rstrip(";"), random).split(";")
    return statement, conditions


def _term(random: Random, depth: int) -> str:
    if depth == 0 or random.random() < 0.15:
        return random.choice(("X", "X", "U", *random.sample(_SIZES, 2)))
    a, b = _term(random, depth - 1), _term(random, depth - 1)
    call = f"{random.choice(_FUNCTIONS)}({a})"
    sums = (f"({a} + {b})", f"({a} - {b})", f"Max({a}, {b})")
    return random.choice((call, call, call, *sums, f"{a}*{b}", f"({a})/({b})", f"({a})**2"))


def surrogate(random: Random) -> tuple[str, int, bool]:
    """A multiclass loss, its number of classes, and whether its scores sum to zero."""
    margin = _fill(random.choice((*_SMOOTH[:5], *_KINKED[:5], *_NON_CONVEX[:3])), random)
    text = _fill(random.choice(_SURROGATES), random)
    for argument in ("f[y] - f[j]", "-f[j]", "f[y]", "f[y] - Max(f[j], j != y)"):
        applied = re.sub(r"\bx\b", f"({argument})", margin)
        text = text.replace(f"M[{argument}]", f"({applied})")
    return text, random.choice((2, 3, 3, 3, 4)), random.random() < 1 / 2
