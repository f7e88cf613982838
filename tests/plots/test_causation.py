from slrtools import plots


def test_common_cause_arrows_point_from_cause_to_both_variables():
    ax = plots.common_cause("Heat", "Ice cream", "Drownings")
    names = {text.get_position(): text.get_text() for text in ax.texts[:3]}
    arrows = [text for text in ax.texts[3:6] if ">" in text.arrowprops["arrowstyle"]]
    assert [(names[arrow.xyann], names[arrow.xy]) for arrow in arrows] == [
        ("Heat", "Ice cream"),
        ("Heat", "Drownings"),
    ]
