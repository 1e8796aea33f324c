"""The loss curves of a run, as a picture."""

import io
from collections.abc import Sequence

from matplotlib.figure import Figure

from mathtale.training.checkpoint import Point


def curves(points: Sequence[Point]) -> bytes:
    phases = list(dict.fromkeys(point.phase for point in points))
    figure = Figure(figsize=(4.5 * len(phases), 3.2), layout="constrained")
    for phase, axes in zip(phases, figure.subplots(1, len(phases), squeeze=False)[0], strict=True):
        own = [point for point in points if point.phase == phase]
        steps = [point.step for point in own]
        axes.plot(steps, [point.train_loss for point in own], marker=".", label="training")
        axes.plot(steps, [point.valid_loss for point in own], marker=".", label="validation")
        axes.axvline(
            max(reversed(own), key=lambda p: p.score).step, color="gray", linestyle=":", label="kept"
        )
        axes.set(title=phase, xlabel="step", ylabel="loss")
        axes.legend()
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=110)
    return picture.getvalue()
