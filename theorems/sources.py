"""The notes that the claims are taken from, and the papers in which the results first appeared."""

BARTLETT = (
    "P. Bartlett (2008), Fast rates for estimation error and oracle inequalities for model"
    " selection, Econometric Theory 24"
)
BARTLETT_JORDAN_MCAULIFFE = (
    "P. Bartlett, M. Jordan and J. McAuliffe (2006), Convexity, classification, and risk bounds,"
    " Journal of the American Statistical Association 101"
)
BARTLETT_TEWARI = (
    "P. Bartlett and A. Tewari (2007), Sparseness vs estimating conditional probabilities: some"
    " asymptotic results, Journal of Machine Learning Research 8"
)
JIANG = "W. Jiang (2004), Process consistency for AdaBoost, Annals of Statistics 32"
LIN = (
    "Y. Lin (2004), A note on margin-based loss functions in classification, Statistics and"
    " Probability Letters 68"
)
LUGOSI_VAYATIS = (
    "G. Lugosi and N. Vayatis (2004), On the Bayes-risk consistency of regularized boosting"
    " methods, Annals of Statistics 32"
)
RAMASWAMY_AGARWAL = (
    "H. Ramaswamy and S. Agarwal (2016), Convex calibration dimension for multiclass loss"
    " matrices, Journal of Machine Learning Research 17"
)
RAMASWAMY_TEWARI_AGARWAL = (
    "H. Ramaswamy, A. Tewari and S. Agarwal (2018), Consistent algorithms for multiclass"
    " classification with an abstain option, Electronic Journal of Statistics 12"
)
STEINWART = (
    "I. Steinwart (2007), How to compare different loss functions and their risks, Constructive"
    " Approximation 26"
)
TEWARI_BARTLETT = (
    "A. Tewari and P. Bartlett (2007), On the consistency of multiclass classification methods,"
    " Journal of Machine Learning Research 8"
)
ZHANG = (
    "T. Zhang (2004), Statistical behavior and consistency of classification methods based on"
    " convex risk minimization, Annals of Statistics 32"
)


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
