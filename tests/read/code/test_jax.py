import pytest

from verify import InputError
from verify.read.code.tracing import read_code

jax = pytest.importorskip("jax")
jnp = jax.numpy


@jax.jit
def with_margin(f, y):
    moved = f.at[jnp.arange(len(y)), y].add(-0.5)
    return -jnp.take_along_axis(jax.nn.log_softmax(moved), y[:, None], axis=1).mean()


@jax.vmap
def by_cases(f, y):
    return jax.lax.cond(y * f < 0, lambda: 1 - 2 * y * f, lambda: jnp.exp(-y * f))


@pytest.mark.parametrize(
    ("loss", "labels", "formulas"),
    [
        (with_margin, "index", ["log(exp(f0 - 1/2) + exp(f1) + exp(f2)) - f0 + 1/2"]),
        (by_cases, "sign", ["where(f <= 0, exp(f), 1 + 2*f)"]),
        (lambda f, y: -jnp.einsum("nk,nk->n", y, jax.nn.softmax(f)), "one-hot", ["-exp(f0)/S"]),
    ],
)
def test_formulas(traces_to, loss, labels, formulas):
    traces_to(loss, labels, "jax", *formulas)


def branching(f, y):
    if f.max() > 1:
        f = f / 2
    return jax.nn.softplus(-y * f)


def detached(f, y):
    weight = jax.lax.stop_gradient(jax.nn.sigmoid(-y * f))
    return weight * jax.nn.softplus(-y * f)


@pytest.mark.parametrize(
    ("loss", "message"),
    [
        (branching, r"control flow.*if f.max"),
        (detached, r"gradient is not that of the value.*weight = jax"),
        (lambda f, y: (f - y + jax.random.normal(jax.random.key(0), f.shape)) ** 2, "random"),
        (lambda f, y: jnp.floor(f - y), "`floor` cannot"),
    ],
)
def test_refusals(loss, message):
    with pytest.raises(InputError, match=message):
        read_code(loss, 2, "sign", "jax")


def test_the_framework_is_inferred():
    assert read_code(lambda f, y: jax.nn.softplus(-y * f), 2, "sign", None).framework == "jax"
