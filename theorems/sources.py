"""The texts that the claims are taken from."""


def bartlett(place: str) -> str:
    title = "Regression Methods for Pattern Classification"
    return f"P. Bartlett, {title} (slides), {place}"


def dhillon(place: str) -> str:
    title = "Bayes Risk Consistency of Large Margin Binary Classification Methods - A Survey"
    return f"P. Dhillon, {title}, {place}"


def kim(place: str) -> str:
    return f"J. Kim, Empirical risk minimization for classification (lecture note), {place}"


def lecture(place: str) -> str:
    return f"Lecture 14, a sketch on convex margin losses, {place}"


def several(*sources: str) -> str:
    return "; ".join(sources)
