"""Cuts the fonts down to the letters that the game shows, and writes their licences. Run it when a game.ftl changes.

It needs fontTools and fluent.syntax, and Debian's fonts-mplus and fonts-noto-core.
"""

import re
import sys
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from fluent.syntax import FluentParser, ast
from fluent.syntax.visitor import Visitor
from fontTools import subset
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont

ASSETS = Path(__file__).resolve().parent.parent / "assets"
M_PLUS = Path("/usr/share/fonts/opentype/mplus/Mplus2-SemiBold.otf")
NOTO_ARABIC = Path("/usr/share/fonts/truetype/noto/NotoSansArabic-Bold.ttf")
OFL_SOURCE = Path("/usr/share/doc/fonts-mplus/copyright")
# The translation in mods/ brings no font, so the game's own has its letters.
MOD_LANGUAGE = "de"
# In ems. The fonts share them, so that a line is as tall in every language.
ASCENT, DESCENT = 1.0, 0.4


def span(first: int, last: int) -> set[str]:
    return set(map(chr, range(first, last + 1)))


LATIN = span(0x20, 0x7E) | span(0xA0, 0xFF)
KANA = span(0x3041, 0x3096) | span(0x30A1, 0x30FC) | set("、。々〜")
ARABIC = span(0x621, 0x63A) | span(0x640, 0x655) | span(0x660, 0x66C) | set("،؛؟\u0670\u0671\u200c\u200d\u200e\u200f")


@dataclass(frozen=True)
class Cut:
    language: str
    target: str
    source: Path
    package: str
    spare: set[str]  # Kept even if no message has them, for players' names.


# The first is the game's own font, which the others fall back on.
CUTS = [
    Cut("en", "fonts/text.ttf", M_PLUS, "fonts-mplus", LATIN),
    Cut("ja", "languages/ja/font.ttf", M_PLUS, "fonts-mplus", KANA),
    Cut("ar", "languages/ar/font.ttf", NOTO_ARABIC, "fonts-noto-core", ARABIC),
]


class Letters(Visitor):
    """Gathers the letters of messages, without those of comments."""

    def __init__(self) -> None:
        self.found: set[str] = set()

    def visit_TextElement(self, node: ast.TextElement) -> None:
        self.found.update(node.value)

    def visit_StringLiteral(self, node: ast.StringLiteral) -> None:
        self.found.update(node.parse()["value"])

    def visit_Junk(self, node: ast.Junk) -> None:
        sys.exit(f"This is not valid Fluent:\n{node.content}")


def letters_of(language: str) -> set[str]:
    letters = Letters()
    (path,) = ASSETS.parent.glob(f"**/languages/{language}/game.ftl")
    letters.visit(FluentParser().parse(path.read_text("utf-8")))
    return {letter for letter in letters.found if unicodedata.category(letter) not in ("Cc", "Cf")}


def to_truetype(font: TTFont) -> None:
    """Turns CFF outlines into TrueType ones."""
    shapes, glyphs = font.getGlyphSet(), {}
    for name in font.getGlyphOrder():
        pen = TTGlyphPen(None)
        shapes[name].draw(Cu2QuPen(pen, max_err=1, reverse_direction=True))
        glyphs[name] = pen.glyph()
    del font["CFF "]
    font.sfntVersion = "\0\1\0\0"
    builder = FontBuilder(font=font)
    builder.isTTF = True
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics({name: (font["hmtx"][name][0], glyph.xMin) for name, glyph in glyphs.items()})
    builder.setupMaxp()


def set_line_height(font: TTFont) -> None:
    em, hhea, os2 = font["head"].unitsPerEm, font["hhea"], font["OS/2"]
    hhea.ascent = os2.sTypoAscender = round(ASCENT * em)
    hhea.descent = os2.sTypoDescender = -round(DESCENT * em)
    hhea.lineGap = os2.sTypoLineGap = 0


def write_font(cut: Cut, letters: set[str]) -> str:
    """Returns the font's notice."""
    font = TTFont(cut.source, recalcTimestamp=False)
    if missing := sorted(letter for letter in letters if ord(letter) not in font.getBestCmap()):
        sys.exit(f"{cut.source.name} lacks these letters of {cut.language}/game.ftl: {missing}")
    options = subset.Options(hinting=False, notdef_outline=True, name_IDs=[*range(7), 13, 14])
    options.drop_tables += ["vhea", "vmtx", "VORG"]
    subsetter = subset.Subsetter(options)
    subsetter.populate(text="".join(letters | cut.spare))
    subsetter.subset(font)
    if "CFF " in font:
        to_truetype(font)
    set_line_height(font)
    font.save(ASSETS / cut.target)
    name = font["name"].getDebugName
    version = name(5).split(";")[0]
    return f"{cut.target}\n  {name(4)}, {version}, from Debian's {cut.package}\n  {name(0)}\n"


def licence() -> str:
    """The text of the OFL, out of a Debian copyright file."""
    body = OFL_SOURCE.read_text("utf-8").split("\n PREAMBLE\n")[1].split("\n\n")[0]
    body = re.sub(r"^ (\.$)?", "", body, flags=re.MULTILINE).rstrip()
    return f"SIL OPEN FONT LICENSE Version 1.1 - 26 February 2007\n\nPREAMBLE\n{body}\n"


def main() -> None:
    preface = (
        "These fonts are subsets, with their line heights changed and their outlines in TrueType form.\n"
        "Each is licensed under the SIL Open Font License, Version 1.1, which is copied below.\n"
        "None has a Reserved Font Name.\n"
    )
    base, *others = CUTS
    notices = [write_font(base, letters_of(base.language) | letters_of(MOD_LANGUAGE))]
    notices += [write_font(cut, letters_of(cut.language) - LATIN | {" "}) for cut in others]
    (ASSETS / "fonts/LICENSES.txt").write_text("\n".join([preface, *notices, licence()]), "utf-8")


if __name__ == "__main__":
    main()
