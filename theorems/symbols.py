"""The sorts of the theory, and the variables that most statements share."""

from verify.logic import BOOL, REAL, Q, Sort, function, functions, variables

POINT = Sort("Point")  # the feature space 𝒳: any nonempty measurable space
LAW = Sort("Law")  # probability measures on it
RANDOM = function(POINT, REAL)  # scores, posteriors and other functions of X
SET = function(REAL, BOOL)

HALF = Q(1, 2)

a, b, c, d, m, r, s, t, u, v, w = variables("a b c d m r s t u v w")
alpha, delta, epsilon, eta, theta = variables("alpha delta epsilon eta theta")
i, j, k, n = variables("i j k n")  # used for natural numbers, which are reals like any other
phi, g, h = functions("phi g h")
(x,) = variables("x", POINT)
(P,) = variables("P", LAW)
f, U, V = variables("f U V", RANDOM)
(eta_X,) = variables("eta_X", RANDOM)  # x ↦ P(Y = 1 | X = x)
