import matplotlib as mpl
import pytest

from slrtools import plots


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("panel_count", [1, 2])
def test_legend_is_below_axis_label_and_inside_figure(mpg_fit, panel_count):
    with mpl.rc_context():
        plots.use_style()
        ax = plots.bands(mpg_fit, over=(0, 9), ax=plots.panels(panel_count)[-1])
        ax.figure.canvas.draw()
    box = ax.get_legend().get_window_extent()
    assert 0 <= box.y0 < box.y1 <= ax.xaxis.label.get_window_extent().y0
    assert 0 <= box.x0 < box.x1 <= ax.figure.bbox.x1


@pytest.mark.filterwarnings("error")
def test_panels_with_shared_y_have_one_y_label_per_row(ten_point_fit):
    axes = plots.panels(list("abcd"), share="y")
    assert [plots.scatter(ten_point_fit, ax=ax).get_ylabel() for ax in axes] == ["y", "", "y", ""]
    axes[0].set(xlim=(5, 6), ylim=(7, 8))
    assert axes[3].get_ylim() == (7, 8)
    assert axes[3].get_xlim() != (5, 6)
