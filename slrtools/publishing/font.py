"""Subsetting of the maths font, and corrections for Chromium's MathML layout."""

import base64
import copy
import io
import logging
from importlib.metadata import distribution
from typing import Any

# STIX Two Math, under the SIL Open Font Licence, as the ziamath package ships it.
_FONT_PATH = "ziamath/fonts/STIXTwoMath-Regular.ttf"
_RADICAL_GLYPH = "uni221A"
_RADICAL_SOURCE_GLYPHS = ("uni221A.var", "uni221A", "uni221A.s1", "uni221A.s2", "uni221A.s3")
# Lengths are in font units, 1000 to the em.
_RADICAL_HEIGHTS = range(800, 3000, 100)
_RADICAL_WIDTH = 680
_RULE_THICKNESS = 54
_UNICODE_RANGES = (
    "20-7e,a0,ac,af,b0-b3,b7,d7,f7,2c6-2dc,300-308,332,"  # Latin, and accents
    "391-3c9,3d1,3d5,3f5,"  # Greek
    "2013-2026,2032-2034,203e,2061-2064,210e,2113,2115,211d,2124,"  # Punctuation and letterlike
    "2190-2194,21d0-21d4,27f5-27fa,"  # Arrows
    "2200-222b,2234-2248,2254,2260-226b,2282-2287,22a4-22a5,22c5,22ee-22ef,23de-23df,25a1,2713,"
    "1d400-1d467,1d6e2-1d71b"  # Bold and italic Latin, and italic Greek
)


def build_font_stylesheet() -> str:
    """Return CSS that embeds the font. A stylesheet blocks rendering, so no layout shift occurs."""
    from fontTools import subset

    logging.getLogger("fontTools").setLevel(logging.WARNING)
    options = subset.Options(hinting=False, flavor="woff2", layout_features=["dtls", "flac"])
    options.name_IDs = ["*"]  # Keeps the copyright and the licence.
    font = subset.load_font(str(distribution("ziamath").locate_file(_FONT_PATH)), options)
    _adjust_scripts(font)
    _adjust_fractions(font)
    _rescale_radicals(font)
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=subset.parse_unicodes(_UNICODE_RANGES))
    subsetter.subset(font)
    woff2 = io.BytesIO()
    subset.save_font(font, woff2, options)
    data_url = f"data:font/woff2;base64,{base64.b64encode(woff2.getvalue()).decode()}"
    return f'@font-face {{ font-family: "Book Maths"; src: url({data_url}); }}\n'


def _adjust_scripts(font: Any) -> None:
    # As in TeX, a descender must not lower a subscript: those of xᵢ and yᵢ must align.
    font["MATH"].table.MathConstants.SubscriptBaselineDropMin.Value = 0
    # Chromium does not apply the ssty feature, so map the primes to their superscript glyphs.
    for table in font["cmap"].tables:
        table.cmap.update({ord("′"): "minute.ssty", ord("″"): "second.ssty"})


def _adjust_fractions(font: Any) -> None:
    constants = font["MATH"].table.MathConstants
    # One pixel at text size. A thicker rule is rounded to one or two pixels, by its position.
    constants.FractionRuleThickness.Value = constants.RadicalRuleThickness.Value = _RULE_THICKNESS
    # As in TeX, an inline fraction must not increase the line height.
    constants.FractionNumeratorShiftUp.Value = 420
    constants.FractionDenominatorShiftDown.Value = 360


def _rescale_radicals(font: Any) -> None:
    """Replace the radical's size variants with `_RADICAL_HEIGHTS`, all `_RADICAL_WIDTH` wide.

    Chromium reserves the width of the widest variant, whichever it draws, which leaves 0.4 em of
    space after an inline root. A negative CSS margin is no remedy: it moves the next character
    under a tall radical. Chromium also draws the first variant that is tall enough, with all the
    excess below the radicand, and the font has only four variants.
    """
    math_table, glyphs, metrics = font["MATH"].table, font["glyf"], font["hmtx"]
    # With the font's own gap, the overbar touches the radicand at text size.
    math_table.MathConstants.RadicalVerticalGap.Value = 140

    def scale_glyph(name: str, height: int | None = None) -> tuple[Any, tuple[int, int]]:
        glyph, (width, left_bearing) = copy.deepcopy(glyphs[name]), metrics[name]
        y_scale = height / _get_height(glyph) if height else 1
        glyph.coordinates.scale((_RADICAL_WIDTH / width, y_scale))
        glyph.coordinates.toInt()
        glyph.recalcBounds(glyphs)
        return glyph, (_RADICAL_WIDTH, round(left_bearing * _RADICAL_WIDTH / width))

    index = math_table.MathVariants.VertGlyphCoverage.glyphs.index(_RADICAL_GLYPH)
    construction = math_table.MathVariants.VertGlyphConstruction[index]
    scaled_glyphs = {
        part.glyph: scale_glyph(part.glyph) for part in construction.GlyphAssembly.PartRecords
    }
    variants: list[Any] = []
    for height in _RADICAL_HEIGHTS:
        variant = copy.copy(construction.MathGlyphVariantRecord[0])
        variant.VariantGlyph = f"root{height}" if variants else _RADICAL_GLYPH
        variant.AdvanceMeasurement = height
        variants.append(variant)
        nearest_name = min(
            _RADICAL_SOURCE_GLYPHS, key=lambda name: abs(_get_height(glyphs[name]) - height)
        )
        scaled_glyphs[variant.VariantGlyph] = scale_glyph(nearest_name, height)
    construction.MathGlyphVariantRecord = variants
    for name, glyph_and_metrics in scaled_glyphs.items():
        glyphs[name], metrics[name] = glyph_and_metrics
    font.setGlyphOrder(glyphs.glyphOrder)


def _get_height(glyph: Any) -> int:
    return int(glyph.yMax - glyph.yMin)
