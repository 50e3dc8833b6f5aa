"""Balls in a kernel's space whose radii grow slowly. The empirical φ-risk converges uniformly over
them (`converges`), and every convex loss has such radii (`slow_radii`)."""

from theorems.analysis import naturals
from theorems.analysis.convexity import slopes_ordered, supporting_line
from theorems.analysis.elementary import square_root
from theorems.analysis.notions import convex, left_slope, measurable, natural, tends_to
from theorems.analysis.subsequences import always, eventually
from theorems.definitions import loss, posterior
from theorems.oracle.selection import G, f0
from theorems.oracle.variance import lipschitz_within
from theorems.sample.convergence import diagonal, for_large_n, grows, in_probability
from theorems.sample.countable import every
from theorems.sample.finite_class import deviates_at_most
from theorems.sample.kernel_ball import ball, ball_values, bounded_kernel, inner, kappa, kernel_ball
from theorems.sample.kernel_ball import radius, section
from theorems.sample.notions import X, Y, blank
from theorems.sample.probability import following
from theorems.sample.sauer import traces
from theorems.sample.separable import bounded_by, lipschitz_spans, separable
from theorems.sample.signs import rademacher
from theorems.sample.uniform import uniform_deviation
from theorems.symbols import HALF, P, a, b, d, delta, epsilon, eta_X, f, g, k, n, phi, r, s, t
from verify.logic import Proof, eq, exists, forall, functions, lam, lemma, log, minimum, sqrt
from verify.search.tactics.hints import Hint

radii, slopes = functions("rho L")
_measurable = forall(f, measurable(f), where=G(f))
_separable = forall(radius, separable(P, ball(radius)), where=radius > 0)
usable_kernel = [posterior(eta_X), *bounded_kernel, _measurable, _separable]
steep_as = always((radii(n) > 0) & lipschitz_within(phi, slopes(n), kappa * radii(n)))
_rate = lam(n, radii(n) * slopes(n) / sqrt(n))
slow = [steep_as, grows(radii), tends_to(_rate, 0)]
_uniformly = in_probability(
    P, eta_X, lam([n, epsilon, X, Y], deviates_at_most(epsilon, ball(radii(n))))
)


@lemma(
    "kernel.ball-bounded",
    given=[*bounded_kernel, _measurable, radius > 0],
    then=forall(f, bounded_by(f, kappa * radius), where=ball(radius, f)),
)
def ball_bounded(p: Proof) -> None:
    """The members of a ball are measurable and bounded."""
    p.fix(f)
    p.use(p.at(_measurable, f))
    with p.proving(p.goal.args[1]):
        p.use(ball_values())


_factor = 2 * kappa * (1 + sqrt(t / 2))
_bound = 2 * a * (r * kappa / sqrt(n)) + 2 * a * (kappa * r) * sqrt(t / (2 * n))


@lemma(
    "consistency.kernel-rate",
    given=[n >= 1, t > 0],
    then=(sqrt(n) > 0) & eq(_bound, _factor * (r * a / sqrt(n))),
)
def common_rate(p: Proof) -> None:
    """Both terms of the deviation fall like 1/√n."""
    root = p.have(sqrt(n) > 0, by=square_root(t=n))
    unit = p.obtain(s, eq(s * sqrt(n), 1), witness=[1 / sqrt(n)])
    hints = [square_root(t=one) for one in (n, t / 2, t / (2 * n))]
    whole = p.have(eq(sqrt(t / (2 * n)) * sqrt(n), sqrt(t / 2)), by=hints)
    facts = [p.have(eq(sqrt(t / (2 * n)), sqrt(t / 2) * s), by=[whole, unit], only=True)]
    for top in (r * kappa, r * a):
        facts.append(p.have(eq(top / sqrt(n), top * s), by=[root, unit], only=True))
    relation = p.goal.args[1]
    for fact in facts:
        relation = p.rewrite(relation, fact).formula.args[1]
    p.have(relation, only=True)


@lemma(
    "analysis.within-room",
    given=[a >= 0, t > 0, eq(t * (a + 1), epsilon), s <= t, eq(b, a * s)],
    then=b <= epsilon,
)
def within_room(p: Proof) -> None:
    """A multiple of a small enough number is at most ε."""
    p.show(by=p.times(a, t - s))


@lemma("consistency.kernel-uniform", given=[*usable_kernel, *slow], then=_uniformly)
def converges(p: Proof) -> None:
    """On the n-th ball the deviation is a multiple of λ·L/√n, which tends to 0."""
    p.fix(epsilon, delta)
    p.idea("The deviation bound is a constant times λ·L/√n. Take n so large that this is below ε.")
    p.obtain(d, (d > 0) & (d < 1) & (d <= delta), witness=[minimum(delta, HALF)])
    level = log(2 / d)
    p.inequality(level > 0, where=[d > 0, d < 1])
    factor = lam(t, _factor)(level)
    hints: list[Hint] = [
        square_root(t=level / 2),
        level > 0,
        kappa >= 0,
        p.times(kappa, sqrt(level / 2)),
    ]
    sign = p.have(factor >= 0, by=hints, only=True)
    room = p.obtain(t, eq(t * (factor + 1), epsilon), witness=[epsilon / (factor + 1)])
    p.have(t > 0, by=[room, sign, epsilon > 0, p.times(t, factor + 1)], only=True)
    (small,) = for_large_n(p, p.at(slow[-1], t))
    p.use(p.at(steep_as, n))
    size, steep = radii(n), slopes(n)
    same = p.use(common_rate(t=level, a=steep, r=size)).formula.args[1]
    rho = size * kappa / sqrt(n)
    p.idea("The ball's Rademacher complexity is at most λκ/√n, and φ is Lipschitz on its scores.")
    with p.proving(forall(X, rademacher(n, traces(ball(size), X)) <= n * rho)):
        p.show(by=[p.use(kernel_ball(**{"lambda": size})), n >= 1], only=True)
    p.have(rho >= 0, by=[size > 0, kappa >= 0, sqrt(n) > 0], only=True)
    p.use(ball_bounded(**{"lambda": size}))
    p.use(p.at(_separable, size))
    reach = kappa * size
    p.use(lipschitz_spans(L=steep, r=reach))
    interval = {"a": phi(0) - steep * reach, "B": 2 * steep * reach}
    found = p.use(uniform_deviation(G=ball(size), L=steep, r=reach, rho=rho, delta=d, **interval))
    bound = same.args[0]
    p.have(_rate(n) <= t, by=small, only=True)
    enough = p.use(within_room(a=factor, s=_rate(n), b=bound))
    with following(p, found, p.goal):
        p.fix(f)
        p.show(by=[p.use(p.at(deviates_at_most(bound, ball(size)), f)), enough], only=True)


@lemma(
    "kernel.in-large-balls",
    given=[*bounded_kernel, G(f0), grows(radii)],
    then=eventually(lam(n, ball(radii(n), f0))),
)
def in_large_balls(p: Proof) -> None:
    """Every member is in all the later balls."""
    p.use(section(f=f0, x=blank[0](0)))
    (large,) = for_large_n(p, p.at(grows(radii), inner(f0, f0) + 1))
    p.show(by=[large, G(f0), inner(f0, f0) >= 0, p.times(radii(n), radii(n) - 1)], only=True)


_ends = lam(r, phi(r + 1) + phi(-r - 1))


@lemma(
    "analysis.convex-lipschitz",
    given=[loss(phi), convex(phi)],
    then=lipschitz_within(phi, _ends(r), r),
)
def convex_lipschitz(p: Proof) -> None:
    """A convex loss is Lipschitz on each interval, since a steep tangent would pass above it."""
    ends = [p.at(loss(phi), end) for end in (r + 1, -r - 1)]
    falls = phi(s) - phi(t) <= _ends(r) * abs(s - t)
    with p.proving(forall([s, t], falls, where=abs(s) <= r)) as one_way:
        p.let(d, left_slope(phi, s))
        p.use(slopes_ordered(g=phi, t=s))
        near, *far = (p.use(supporting_line(g=phi, t=s, u=at)) for at in (t, r + 1, -r - 1))
        hints = [*far, *ends, p.at(loss(phi), s), p.times(d, r - s), p.times(d, r + s)]
        size = p.have(abs(d) <= _ends(r), by=[*hints, abs(s) <= r], only=True)
        products = [p.times(_ends(r) + side, s - t) for side in (d, -d)]
        p.show(by=[near, size, *products], only=True)
    law = lipschitz_within.unfolded(phi, _ends(r), r).args[1]
    with p.proving(law) as both:
        p.show(by=[p.use(one_way(s, t)), p.use(one_way(t, s))], only=True)
    p.show(by=[both, *ends, lipschitz_within], only=True)


@lemma(
    "consistency.slow-radii",
    given=[loss(phi), convex(phi)],
    then=exists([radii, slopes], *slow),
)
def slow_radii(p: Proof) -> None:
    """For a convex loss there are such radii."""
    steep = lam(k, _ends(kappa * (k + 1)))
    rate = lam([k, n], (k + 1) * steep(k) / sqrt(n))
    ready = lam([k, n], abs(rate(k, n)) * (k + 1) <= 1)
    p.idea("For each fixed radius, the rate tends to 0 as n grows.")
    with p.proving(every(eventually(ready(k)))):
        p.use(naturals.nonnegative(n=k))
        size = p.let(a, steep(k))
        p.take(1 + ((k + 1) ** 2 * a) ** 2)
        p.fix(n)
        large = p.have(n >= 1 + ((k + 1) ** 2 * a) ** 2)
        root = p.have(
            (sqrt(n) > 0) & (abs((k + 1) ** 2 * a) <= sqrt(n)),
            by=[large, square_root(t=n)],
            only=True,
        )
        p.show(by=[root, size, k >= 0], only=True)
    p.idea("So a radius that grows slowly enough with n still has a rate that tends to 0.")
    late = p.obtain(g, diagonal(B=ready)).formula.args[-1]
    p.take(lam(n, g(n) + 1), lam(n, steep(g(n))))
    bounded, growing, vanishing = p.goal.args
    with p.proving(bounded):
        p.use(p.at(always(natural(g(n))), n))
        p.use(naturals.nonnegative(n=g(n)))
        p.use(convex_lipschitz(r=kappa * (g(n) + 1)))
    with p.proving(growing, fix=[b]):
        p.show(by=for_large_n(p, p.at(grows(g), b)), only=True)
    with p.proving(vanishing, fix=[epsilon]):
        found = for_large_n(p, p.at(late), p.at(grows(g), 1 / epsilon))
        value = p.let(a, rate(g(n), n))
        p.show(by=[*found, value, epsilon > 0], only=True)
