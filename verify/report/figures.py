"""The house style of figures, and SVG that is the same bytes on every run."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_INK = "#444444"
_MARGINS = 0.65, 0.2, 0.55, 0.35  # left, right, bottom and top, in inches
# A title at a set height spares Matplotlib a second layout of the ticks.
_SETTINGS: dict[Any, Any] = {"svg.hashsalt": "verify", "svg.fonttype": "path", "axes.titley": 1.0}
_COORDINATES = re.compile(rb' [dxy]="[^"<>]*"(?=[^<>]*/>)')


@contextmanager
def house_style() -> Iterator[None]:
    """Draw within this, or decorate with it, and the user's matplotlibrc changes nothing."""
    import matplotlib.style

    with matplotlib.style.context(["default", _SETTINGS]):
        yield


def new_figure(
    rows: int = 1,
    columns: int = 1,
    *,
    size: tuple[float, float] | None = None,
    projection: str | None = None,
) -> tuple["Figure", Any]:
    """A figure and its axes, as `pyplot.subplots` gives them, but without pyplot's global state.

    `size` is in inches. Pass a user's text through `label` before it goes on the figure.
    """
    from matplotlib.figure import Figure

    size = size or (min(5.6 * columns, 10.0), 3.5 * rows)
    figure = Figure(figsize=size, layout="constrained", facecolor="white")
    axes = figure.subplots(rows, columns, subplot_kw={"projection": projection})
    for panel in figure.axes:
        panel.set_prop_cycle(color=COLOURS)
        panel.grid(color="#e8e8e8", linewidth=0.6)
        panel.set_axisbelow(True)
        panel.tick_params(colors=_INK, labelsize=9)
        for side, spine in panel.spines.items():
            spine.set_color(_INK)
            spine.set_visible(side not in ("top", "right"))
    return figure, axes


def fixed_figure(columns: int = 1, *, size: tuple[float, float]) -> tuple["Figure", Any]:
    """A row of panels with room for short labels. Fitting the margins would double its cost."""
    figure, axes = new_figure(1, columns, size=size)
    figure.set_layout_engine(None)
    (width, height), (left, right, bottom, top) = size, _MARGINS
    left += 0.25 * (columns == 1)  # for a logarithmic axis
    panel = width / columns - left - right
    figure.subplots_adjust(
        left / width, bottom / height, 1 - right / width, 1 - top / height, (left + right) / panel
    )
    return figure, axes


def label(text: str) -> str:
    """`text` as a label that Matplotlib neither reads as mathematics nor hides from a legend."""
    line = " ".join(text.split()).replace("$", r"\$")
    return f" {line}" if line.startswith("_") else line


def render(figure: "Figure") -> bytes:
    """The figure as SVG, with no date and no random identifiers."""
    output = io.BytesIO()
    with house_style():
        figure.savefig(output, format="svg", metadata={"Date": None, "Creator": None})
    svg = _COORDINATES.sub(_shortened, output.getvalue())
    return re.sub(rb"\n +", b"\n", svg)


def _shortened(coordinates: re.Match[bytes]) -> bytes:
    """To a hundredth of a point, and on one line."""
    return b" " + b" ".join(re.sub(rb"(\.\d\d)\d+", rb"\1", coordinates[0]).split())
