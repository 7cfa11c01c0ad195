"""Where a decoder looked while it wrote, as a picture."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from nmt.errors import NmtError
from nmt.extras import needs_extra

_CELL_INCHES = 0.36


@dataclass(frozen=True)
class AttentionMap:
    """The share of each output's attention that went to each input."""

    inputs: list[str]
    outputs: list[str]
    weights: NDArray[np.float32]  # (outputs, inputs)

    def save(self, path: Path) -> None:
        """Draw the map into `path`, as a PNG unless its suffix names another format that Matplotlib writes."""
        with needs_extra("plot"):
            from matplotlib.figure import Figure

        figure = Figure(figsize=(2.5 + _CELL_INCHES * len(self.inputs), 1.2 + _CELL_INCHES * len(self.outputs)))
        file_format = path.suffix[1:].lower() or "png"
        if file_format not in figure.canvas.get_supported_filetypes():
            raise NmtError(f"Cannot draw a picture as {path.suffix}. End its name in .png, .svg or .pdf.")
        axes = figure.subplots()
        image = axes.imshow(self.weights, cmap="Blues", vmin=0, vmax=1)
        # parse_math=False keeps a text with dollar signs from being read as a formula.
        ticks = axes.set_xticks(range(len(self.inputs)), self.inputs, parse_math=False)
        for tick, label in zip(ticks, self.inputs, strict=True):
            tick.label1.set_rotation(90 if len(label) > 2 else 0)
        axes.set_yticks(range(len(self.outputs)), self.outputs, parse_math=False)
        axes.set(xlabel="input", ylabel="output")
        figure.colorbar(image, label="attention", shrink=0.7)
        figure.savefig(path, format=file_format, dpi=120, bbox_inches="tight")
