"""The colours of the interactive figures, for light and dark themes."""

from slrtools.plots import style

LIGHT_COLORS = {
    "data": style.DATA,
    "fit": style.FIT,
    "residual": style.RESIDUAL,
    "explained": style.EXPLAINED,
    "truth": style.TRUTH,
    "prediction": style.PREDICTION,
    "guide": style.GUIDE,
    "text": style.INK,
    "muted": "#525C67",
    "border": style.PALE,
    "surface": "#F5F7F9",
    "background": "#FFFFFF",
}
DARK_COLORS = {
    "data": "#C3CCD6",
    "fit": style.SKY,
    "residual": "#FF8A4C",
    "explained": "#2FC79B",
    "truth": "#F0F3F6",
    "prediction": "#F2C14E",
    "guide": "#8B96A3",
    "text": "#E8ECF1",
    "muted": "#AEB8C4",
    "border": "#333B46",
    "surface": "#232A33",
    "background": "#191E25",
}
_DARK_THEME_SELECTORS = (
    'html[data-theme="dark"]',
    'body[data-jp-theme-light="false"]',
    "body.vscode-dark",
)


def build_theme_css() -> str:
    """Build the CSS custom properties for each page theme, which the shadow tree inherits."""
    dark_selector = ",".join(f"{selector} .slr-figure" for selector in _DARK_THEME_SELECTORS)
    return (
        f".slr-figure{{{_format_properties(LIGHT_COLORS)}--scheme:light;break-inside:avoid}}"
        f"{dark_selector}{{{_format_properties(DARK_COLORS)}--scheme:dark}}"
    )


def _format_properties(colors: dict[str, str]) -> str:
    return "".join(f"--{name}:{color};" for name, color in colors.items())
