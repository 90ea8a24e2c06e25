"""Makes the fonts in assets/fonts. It needs fonttools and pillow.

Every glyph is a box on a grid of 8 to the em, so that at size 8 a test can read text from its pixels.
"""

import string
import struct
from pathlib import Path

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from PIL import Image

FONTS = Path(__file__).parent / "assets/fonts"
MODDED = Path(__file__).parent / "mods/repaint/assets/fonts"
UNIT = 128


def font(path, glyphs, characters, features=None, colors=None, color_version=0):
    """`glyphs` gives each name an advance, and a box's left, right and height."""
    glyphs = {".notdef": (8, 0, 6, 1), **glyphs}
    is_ttf = path.suffix == ".ttf"
    builder = FontBuilder(8 * UNIT, isTTF=is_ttf)
    builder.updateHead(created=3_000_000_000, modified=3_000_000_000)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap({ord(character): name for character, name in characters.items()})
    outlines = {}
    for name, (advance, left, right, height) in glyphs.items():
        pen = TTGlyphPen(None) if is_ttf else T2CharStringPen(advance * UNIT, None)
        if height:
            pen.moveTo((left * UNIT, 0))
            for x, y in (left, height), (right, height), (right, 0):
                pen.lineTo((x * UNIT, y * UNIT))
            pen.closePath()
        outlines[name] = pen.glyph() if is_ttf else pen.getCharString()
    if is_ttf:
        builder.setupGlyf(outlines)
    else:
        builder.setupCFF(path.stem, {}, outlines, {})
    builder.setupHorizontalMetrics({name: (box[0] * UNIT, box[1] * UNIT) for name, box in glyphs.items()})
    builder.setupHorizontalHeader(ascent=8 * UNIT, descent=0)
    builder.setupNameTable({"familyName": path.stem, "styleName": "Regular", "psName": path.stem})
    builder.setupOS2(sTypoAscender=8 * UNIT, usWinAscent=8 * UNIT, usWinDescent=0)
    builder.setupPost(keepGlyphNames=False)
    if features:
        builder.addOpenTypeFeatures(features)
    if colors:
        builder.setupCPAL([[(1, 0, 0, 1), (0, 1, 0, 1), (0, 0, 1, 1)]])
        builder.setupCOLR(colors, version=color_version)
    builder.save(path)


def latin(path, advance, height):
    glyphs = {"letter": (advance, 0, advance * 3 // 4, height), "space": (advance, 0, 0, 0)}
    glyphs |= {"mark": (0, 0, 0, 0), "replacement": (advance, 0, advance * 3 // 4, 3)}
    characters = dict.fromkeys(string.ascii_letters + string.digits + "é", "letter")
    font(path, glyphs, characters | {" ": "space", "\u0301": "mark", "\ufffd": "replacement"})


latin(FONTS / "latin.ttf", 8, 8)
latin(FONTS / "narrow.otf", 4, 4)
latin(MODDED / "latin.ttf", 8, 2)
font(FONTS / "cjk.ttf", {"ideograph": (8, 0, 6, 6)}, dict.fromkeys("按开始游戏。然后继续", "ideograph"))

# A form's height tells it from the others. Alef and reh join only the letter before them.
font(
    FONTS / "arabic.ttf",
    {name: (8, 0, 6, height) for name, height in {"dual": 2, "right": 2, "init": 3, "medi": 4, "fina": 5}.items()},
    dict.fromkeys("محبك", "dual") | dict.fromkeys("ار", "right"),
    """languagesystem DFLT dflt; languagesystem arab dflt;
    feature init { sub dual by init; } init;
    feature medi { sub dual by medi; } medi;
    feature fina { sub [dual right] by fina; } fina;""",
)

# One person is blue, and the family is red beside green.
EMOJI = {"person": (8, 0, 8, 8), "family": (8, 0, 8, 8), "joiner": (0, 0, 0, 0)}
EMOJI |= {"whole": (8, 0, 8, 8), "left": (8, 0, 4, 8), "right": (8, 4, 8, 8)}
PEOPLE = dict.fromkeys("👨👩👧", "person") | {"\u200d": "joiner"}
FAMILY = "feature ccmp { sub person joiner person joiner person by family; } ccmp;"
font(FONTS / "emoji.ttf", EMOJI, PEOPLE, FAMILY, {"person": [("whole", 2)], "family": [("left", 0), ("right", 1)]})
PAINT = {"Format": 10, "Glyph": "whole", "Paint": {"Format": 2, "PaletteIndex": 0, "Alpha": 1}}
font(FONTS / "colr1.ttf", EMOJI, PEOPLE, None, {"person": PAINT}, 1)

# A is red on the first page. B is green on the second, beside a blue "?". B is kerned against A.
for path, colors in (
    (FONTS / "page0.png", ["#ff0000"]),
    (FONTS / "page1.png", ["#00ff00", "#0000ff"]),
    (MODDED / "page1.png", ["#ffff00"]),
):
    page = Image.new("RGBA", (16, 8))
    for index, color in enumerate(colors):
        page.paste(color, (index * 8, 0, index * 8 + 6, 8))
    page.save(path, optimize=True)

KEYS = "id x y width height xoffset yoffset xadvance page chnl".split()
CHARS = [
    (32, 0, 0, 0, 0, 0, 0, 8, 0, 15),
    (63, 8, 0, 6, 8, 0, 0, 8, 1, 15),
    (65, 0, 0, 6, 8, 0, 0, 8, 0, 15),
    (66, 0, 0, 6, 8, 0, 0, 8, 1, 15),
]
RECORDS = [
    ("info", {"face": "Two boxes", "size": 8}),
    ("common", {"lineHeight": 10, "base": 8, "scaleW": 16, "scaleH": 8, "pages": 2}),
    ("page", {"id": 0, "file": "page0.png"}),
    ("page", {"id": 1, "file": "page1.png"}),
    ("chars", {"count": len(CHARS)}),
    *[("char", dict(zip(KEYS, char))) for char in CHARS],
    ("kernings", {"count": 1}),
    ("kerning", {"first": 65, "second": 66, "amount": -2}),
]


def line(tag, values, quotes_all):
    pairs = (f'{k}="{v}"' if quotes_all or isinstance(v, str) else f"{k}={v}" for k, v in values.items())
    return " ".join([tag, *pairs])


(FONTS / "text.fnt").write_text("".join(line(*record, False) + "\n" for record in RECORDS))
elements = "".join(f"  <{line(*record, True)}/>\n" for record in RECORDS)
(FONTS / "xml.fnt").write_text(f'<?xml version="1.0"?>\n<font>\n{elements}</font>\n')
BLOCKS = [
    struct.pack("<hBBH8B", 8, 0, 0, 100, 1, 0, 0, 0, 0, 0, 0, 0) + b"Two boxes\0",
    struct.pack("<5H5B", 10, 8, 16, 8, 2, 0, 0, 0, 0, 0),
    b"page0.png\0page1.png\0",
    b"".join(struct.pack("<I4H3h2B", *char) for char in CHARS),
    struct.pack("<IIh", 65, 66, -2),
]
blocks = (struct.pack("<BI", kind, len(block)) + block for kind, block in enumerate(BLOCKS, 1))
(FONTS / "binary.fnt").write_bytes(b"BMF\3" + b"".join(blocks))
