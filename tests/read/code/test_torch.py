import pytest

from verify import InputError
from verify.read.code.tracing import read_code

torch = pytest.importorskip("torch")
F = torch.nn.functional


def with_margin(f, y):
    assert torch.isfinite(f).all()
    f[torch.arange(len(y)), y] -= 0.5
    f[:, 2].mul_(2)
    return F.cross_entropy(f, y, reduction="sum")


def stable(f, y):
    shifted = f - f.max(dim=1, keepdim=True).values.detach()
    return shifted.exp().sum(1).log() - shifted.gather(1, y[:, None])[:, 0]


def by_class(f, y):
    return (F.softplus(-f[y == 1]).sum() + 3 * F.softplus(f[y == 0]).sum()) / len(y)


@pytest.mark.parametrize(
    ("loss", "labels", "formulas"),
    [
        (with_margin, "index", ["log(exp(f0 - 1/2) + exp(f1) + exp(2*f2)) - f0 + 1/2"]),
        (stable, "index", ["log(S) - f0"]),
        (by_class, "binary", ["3*log(1 + exp(f))", "log(1 + exp(-f))"]),
        (
            lambda f, y: F.multilabel_margin_loss(f, F.pad(y[:, None], (0, 2), value=-1)),
            "index",
            ["(max(0, 1 + f1 - f0) + max(0, 1 + f2 - f0))/3"],
        ),
        (
            lambda f, y: F.softplus(-y * f, threshold=2),
            "sign",
            ["where(f > 2, f, log(1 + exp(f)))"],
        ),
    ],
)
def test_formulas(traces_to, loss, labels, formulas):
    traces_to(loss, labels, "torch", *formulas)


def branching(f, y):
    loss = F.cross_entropy(f, y)
    if loss > 1:
        return loss / 2
    return loss


def without_gradient(f, y):
    with torch.no_grad():
        weight = 2 - f.softmax(1)[:, 0]
    return weight * F.cross_entropy(f, y, reduction="none")


def straight_through(f, y):
    clipped = f + (f.clamp(-8, 8) - f).detach()
    return F.cross_entropy(clipped, y)


def hardest(f, y):
    return F.cross_entropy(f, y, reduction="none").topk(2).values.mean()


@pytest.mark.parametrize(
    ("loss", "message"),
    [
        (branching, r"control flow.*if loss > 1"),
        (without_gradient, r"gradient is not that of the value.*weight = 2"),
        (straight_through, r"gradient is not that of the value.*clipped = f"),
        (hardest, "couples the examples"),
        (lambda f, y: F.cross_entropy(f + torch.randn_like(f), y), "random"),
        (lambda f, y: F.cross_entropy(f.lgamma(), y), "`aten.lgamma` cannot"),
        (lambda f, y: F.cross_entropy(f * f.detach().numpy().max(), y), "plain numbers"),
        (lambda f, y: F.cross_entropy(f.long().float(), y), "rounded to a whole number"),
    ],
)
def test_refusals(loss, message):
    with pytest.raises(InputError, match=message):
        read_code(loss, 3, "index", "torch")


def test_the_framework_and_the_labels_are_inferred():
    found = read_code(torch.nn.CrossEntropyLoss(label_smoothing=0.1), 3, None, None)
    assert (found.framework, found.labels) == ("torch", "index")
