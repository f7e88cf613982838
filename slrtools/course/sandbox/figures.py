"""Inline figures with the same pixels as in a kernel, drawn once instead of three times."""

import matplotlib as mpl
from IPython.core.pylabtools import print_figure
from matplotlib.figure import Figure


def render_png(figure: Figure) -> object:
    """Render `figure` as a base64 PNG, cropped to its tight bounding box."""
    # The extent of polar and 3-D axes is known only after they have been drawn.
    if not figure.axes or any(axes.name != "rectilinear" for axes in figure.axes):
        return print_figure(figure, "png", bbox_inches="tight", base64=True)
    # With bbox_inches="tight" or a layout engine, savefig would first make an extra draw.
    if (engine := figure.get_layout_engine()) is not None:
        engine.execute(figure)
    with mpl.rc_context({"figure.autolayout": False, "figure.constrained_layout.use": False}):
        figure.set_layout_engine(None)
        try:
            bbox = figure.get_tightbbox().padded(mpl.rcParams["savefig.pad_inches"])
            return print_figure(figure, "png", bbox_inches=bbox, base64=True)
        finally:
            figure.set_layout_engine(engine)
