"""The losses of three libraries, and how each is called. There is no verdict here.

A call is Python in the scores `f` and the labels `y`. It is both what runs and what is printed.
Every public loss of a library is either called or left out with a reason, which a test checks.
"""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Library:
    name: str
    distribution: str
    framework: str
    setup: str
    calls: Mapping[str, tuple[str, ...]]
    """By the kind of label."""
    left_out: Mapping[str, tuple[str, ...]]
    """By the reason."""


_SEQUENCES = "They score sequences"
_EMBEDDINGS = "They compare pairs, triples or rankings, and take no class label"
_REGRESSION = "They are for regression"

_TORCH = Library(
    "torch.nn",
    "torch",
    "torch",
    "import torch\nfrom torch import nn",
    {
        "index": (
            "nn.CrossEntropyLoss()(f, y)",
            "nn.CrossEntropyLoss(label_smoothing=0.1)(f, y)",
            "nn.CrossEntropyLoss(weight=torch.tensor([1.0, 2.0, 4.0]))(f, y)",
            "nn.CrossEntropyLoss()(f.softmax(1), y)",
            "nn.NLLLoss()(f.log_softmax(1), y)",
            "nn.NLLLoss()(f.softmax(1), y)",
            "nn.NLLLoss()(f, y)",
            "nn.MultiMarginLoss()(f, y)",
            "nn.MultiMarginLoss(p=2)(f, y)",
            "nn.MultiLabelMarginLoss()(f, nn.functional.pad(y[:, None], (0, 2), value=-1))",
        ),
        "one-hot": (
            "nn.CrossEntropyLoss()(f, y)",
            "nn.KLDivLoss(reduction='batchmean')(f.log_softmax(1), y)",
            "nn.MultiLabelSoftMarginLoss()(f, y)",
            "nn.BCEWithLogitsLoss()(f, y)",
            "nn.PoissonNLLLoss()(f, y)",
            "nn.MSELoss()(f, y)",
            "nn.MSELoss()(f.softmax(1), y)",
            "nn.L1Loss()(f.softmax(1), y)",
        ),
        "binary": (
            "nn.BCEWithLogitsLoss()(f, y)",
            "nn.BCEWithLogitsLoss(pos_weight=torch.tensor(3.0))(f, y)",
            "nn.BCELoss()(f.sigmoid(), y)",
            "nn.MSELoss()(f.sigmoid(), y)",
        ),
        "sign": ("nn.SoftMarginLoss()(f, y)",),
    },
    {
        "They hold weights of their own, and take features and not scores": (
            *("AdaptiveLogSoftmaxWithLoss", "LinearCrossEntropyLoss"),
        ),
        _SEQUENCES: ("CTCLoss",),
        _EMBEDDINGS: (
            *("CosineEmbeddingLoss", "HingeEmbeddingLoss", "MarginRankingLoss"),
            *("TripletMarginLoss", "TripletMarginWithDistanceLoss"),
        ),
        _REGRESSION: ("GaussianNLLLoss", "HuberLoss", "SmoothL1Loss"),
    },
)

_OPTAX = Library(
    "optax",
    "optax",
    "jax",
    "from jax import nn, numpy\nfrom optax import losses",
    {
        "index": (
            "losses.softmax_cross_entropy_with_integer_labels(f, y)",
            "losses.multiclass_hinge_loss(f, y)",
            "losses.multiclass_perceptron_loss(f, y)",
            "losses.multiclass_sparsemax_loss(f, y)",
        ),
        "one-hot": (
            "losses.softmax_cross_entropy(f, y)",
            "losses.softmax_cross_entropy(f, losses.smooth_labels(y, 0.1))",
            "losses.safe_softmax_cross_entropy(f, y)",
            "losses.poly_loss_cross_entropy(f, y)",
            "losses.poly_loss_cross_entropy(f, y, epsilon=-1.0)",
            "losses.kl_divergence(nn.log_softmax(f), y)",
            "losses.kl_divergence_with_log_targets(nn.log_softmax(f), numpy.log(0.7 * y + 0.1))",
            "losses.generalized_kl_divergence(f, y)",
            "losses.convex_kl_divergence(f, y)",
            "losses.make_fenchel_young_loss(nn.logsumexp)(f, y)",
            "losses.ranking_softmax_loss(f, y)",
            "losses.sigmoid_binary_cross_entropy(f, y)",
            "losses.sigmoid_focal_loss(f, y, alpha=0.25)",
            "losses.dice_loss(f, y)",
            "losses.multiclass_generalized_dice_loss(f, y)",
        ),
        "binary": (
            "losses.sigmoid_binary_cross_entropy(f, y)",
            "losses.sigmoid_focal_loss(f, y)",
            "losses.sigmoid_focal_loss(f, y, alpha=0.25)",
            "losses.sparsemax_loss(f, y)",
            "losses.binary_dice_loss(f, y)",
        ),
        "sign": ("losses.hinge_loss(f, y)", "losses.perceptron_loss(f, y)"),
    },
    {
        _SEQUENCES: ("ctc_loss", "ctc_loss_with_forward_probs"),
        _EMBEDDINGS: ("cosine_distance", "cosine_similarity", "ntxent", "triplet_margin_loss"),
        _REGRESSION: ("huber_loss", "l2_loss", "log_cosh", "squared_error"),
    },
)

_KERAS = Library(
    "Keras, on the torch backend",
    "keras",
    "torch",
    "import os\nos.environ['KERAS_BACKEND'] = 'torch'\nfrom keras import losses",
    {
        "index": (
            "losses.SparseCategoricalCrossentropy()(y, f.softmax(1))",
            "losses.SparseCategoricalCrossentropy(from_logits=True)(y, f)",
            "losses.SparseCategoricalFocalCrossentropy()(y, f.softmax(1))",
            "losses.SparseCategoricalFocalCrossentropy(from_logits=True)(y, f)",
            "losses.CategoricalGeneralizedCrossEntropy()(y, f.softmax(1))",
        ),
        "one-hot": (
            "losses.CategoricalCrossentropy()(y, f.softmax(1))",
            "losses.CategoricalCrossentropy(from_logits=True)(y, f)",
            "losses.CategoricalCrossentropy(from_logits=True, label_smoothing=0.1)(y, f)",
            "losses.CategoricalCrossentropy(label_smoothing=0.1)(y, f.softmax(1))",
            "losses.CategoricalFocalCrossentropy()(y, f.softmax(1))",
            "losses.CategoricalFocalCrossentropy(from_logits=True)(y, f)",
            "losses.CategoricalHinge()(y, f)",
            "losses.Hinge()(y, f)",
            "losses.SquaredHinge()(y, f)",
            "losses.KLDivergence()(y, f.softmax(1))",
            "losses.MeanSquaredError()(y, f.softmax(1))",
            "losses.Dice()(y, f.softmax(1))",
            "losses.Tversky()(y, f.softmax(1))",
        ),
        "binary": (
            "losses.BinaryCrossentropy()(y, f.sigmoid())",
            "losses.BinaryCrossentropy(from_logits=True)(y, f)",
            "losses.BinaryCrossentropy(from_logits=True, label_smoothing=0.1)(y, f)",
            "losses.BinaryFocalCrossentropy()(y, f.sigmoid())",
            "losses.BinaryFocalCrossentropy(from_logits=True)(y, f)",
            "losses.BinaryFocalCrossentropy(from_logits=True, apply_class_balancing=True)(y, f)",
            "losses.Hinge()(y, f)",
        ),
        "sign": ("losses.Hinge()(y, f)", "losses.SquaredHinge()(y, f)"),
    },
    {
        _SEQUENCES: ("CTC",),
        _EMBEDDINGS: ("Circle", "CosineSimilarity"),
        _REGRESSION: (
            *("Huber", "LogCosh", "MeanAbsoluteError", "MeanAbsolutePercentageError"),
            *("MeanSquaredLogarithmicError", "Poisson"),
        ),
    },
)

LIBRARIES = (_TORCH, _OPTAX, _KERAS)
