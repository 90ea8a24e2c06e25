"""Writes the pictures of the menus: the nine-slices, the icons, the items and the pointer."""

from pixels import BLUE, FIRE, RED, STONE, TEAL, VIOLET, WOOD, Pic, grid, ramp, sheet

Color = tuple[int, ...]

INK, CREAM, GOLD, EMBER, BRASS, RUST = ramp("1a1226 fff4e0 ffc857 f2822e b9803c a8482c")
PURPLE = ramp("241a36 2a1f3d 382a50 4f3d6e 6c5890 8a78a8 c4b4dc")
PLUM = ramp("4a2a44 6b3f58 96586a")
GREY = ramp("2c2736 433c50")

# The letters of the drawings. Digits are purples, from dark to light.
KEY: dict[str, Color] = {
    **{str(level): color for level, color in enumerate(PURPLE)},
    "#": INK, "w": CREAM, "G": GOLD, "g": BRASS, "E": EMBER, "e": RUST,
    "P": RED[5], "R": RED[3], "r": RED[2], "F": FIRE[1],
    "S": STONE[5], "s": STONE[3], "O": WOOD[4], "o": WOOD[3], "b": WOOD[2],
    "L": TEAL[4], "T": TEAL[3], "t": TEAL[2], "V": VIOLET[4], "v": VIOLET[3], "u": VIOLET[2],
    "A": BLUE[5], "a": BLUE[3],
}  # fmt: skip


def nine_slice(top: str, bottom: str | None = None) -> Pic:
    """A 16x16 frame from its left corners, each 6x6: a border of 5, then the row and the column that stretch."""
    upper = top.split()
    lower = bottom.split() if bottom else upper[::-1]
    rows = upper + upper[-1:] * 4 + lower
    return Pic(16, 16).text(0, 0, " ".join(row + row[-1] * 4 + row[::-1] for row in rows), KEY)


def plate(size: int, face: Color, top: Color, side: Color, bottom: Color) -> Pic:
    """A square with round corners, a rim and an outline."""
    p, inner = Pic(size, size), size - 2
    p.box(1, 0, inner, size, INK).box(0, 1, size, inner, INK).box(1, 2, inner, inner - 2, side)
    return p.box(2, 1, inner - 2, 1, top).box(2, inner, inner - 2, 1, bottom).box(2, 2, inner - 2, inner - 2, face)


def button(face: Color, shine: Color, rim: Color, shade: Color) -> Pic:
    return plate(16, face, rim, rim, shade).box(2, 2, 12, 1, shine).box(2, 13, 12, 1, rim)


def drawing(size: int, rows: str) -> Pic:
    """Centred in its frame, and outlined in ink."""
    lines = rows.split()
    shape = Pic(size, size).text((size - len(lines[0])) // 2, (size - len(lines)) // 2, rows, KEY)
    p = Pic(size, size)
    for x, y in grid(size, size):
        if any(shape.at(x + i, y + j)[3] for i, j in ((1, 0), (-1, 0), (0, 1), (0, -1))):
            p.dot(x, y, INK)
    return p.put(shape)


def check_box(is_on: bool) -> Pic:
    p = plate(12, PURPLE[0], PURPLE[5], PURPLE[5], PURPLE[5]).box(2, 2, 8, 1, INK)
    return p.put(drawing(12, "........ww .......wwG ......wwG. .ww..wwG.. .GwwwwG... ..GwwG.... ...GG..... ..........")) if is_on else p


SKIN = [
    nine_slice("#####. #wwGG# #wE#Gg #G#w## #GG#G3 .#g#30"),  # Panel
    button(PURPLE[2], PURPLE[3], PURPLE[4], PURPLE[2]),  # Button
    button(PLUM[1], PLUM[2], EMBER, RUST),  # Hovered
    plate(16, PLUM[0], RUST, RUST, EMBER).box(2, 2, 12, 2, PURPLE[0]),  # Pressed
    plate(16, GREY[0], GREY[1], GREY[1], GREY[1]),  # Disabled
    nine_slice(".wwwGG wwG... wG.... w..... G..... G....."),  # Focus ring
    nine_slice(".33333 3##### 3##### 3#0000 3#0000 3#0000", "3#0000 3#0000 3#0000 3#0000 400000 .44444"),  # Well
    nine_slice("..#### .#GGGG #GEEEE #g4444 #g3333 #g3333", "#g3333 " * 6),  # Selected tab
    plate(16, PURPLE[1], PURPLE[6], PURPLE[5], PURPLE[5]),  # Tooltip
]

BARS = [
    ".####. #0000# #2222# #2222# #3333# .####.",  # Empty track
    ".####. #GGGG# #EEEE# #EEEE# #eeee# .####.",  # Filled track
    ".####. #6665# #6554# #6554# #5444# .####.",  # Thumb
]

KNOB = ".wwww. wwwwww w66665 w64465 w66665 w64465 w66665 w66665 655555 .5555."
KNOB_HOVERED = KNOB.translate(str.maketrans("654", "GEe"))
ARROW = "wwwwwwww .GGGGGG. ..GGGG.. ...gg..."
ICONS = [
    "....E... ...EE... ..EEE..E ..EGEE.E .EEGGEEE EEGGGGEE EEGwwGEF FEGwwGEF .FEwwEF. ..FFFF..",  # Flame
    "....66.... .66.66.65. .66666655. ..66..55.. 666....555 666....554 ..65..55.. .65555544. .55.55.44. ....44....",  # Cog
    "..wGGGGg.. GGwGGGGggg G.wGGGGg.g G.wGGGGg.g .GGwGGggg. ...GGGg... ....Gg.... ....Gg.... ...GGgg... ..oooobb..",  # Cup
    "..6666.. .6OOob5. 6OoOobo5 6OoOobo5 6bbbbbb5 6OoOobo5 6OoOoGG5 6OoOobo5 6bbbbbb5 6OoOobo5",  # Door
    "..OO.Ooo.. ...OOob... ...GGGg... ..OOoogb.. .OOooogob. OOooooooob OOooooooob Oooooooobb oooooobbbb .bbbbbbbb.",  # Bag
    "..GGGG.. .GwwGGg. GwGgwGGg GwGgwGGg GGGgwGGg GGGgwGgg .GGGGgg. ..gggg..",  # Coin
    ".RR....RR. RPwR..RRRr RPRRRRRRRr RRRRRRRRRr .RRRRRRRr. ..RRRRrr.. ...RRrr... ....rr....",  # Heart
    "...E.... ......G. ..GGE... .GwwGEE. GwwwGEEF EGwGGEFF EEGGEEFF .EEEEFF. ..FFFF..",  # Ember
    "........ww .......wwS ......wwS. .....wwS.. .G..wwS... .GGwwS.... ..GGS..... ..oGg..... .ob.gg.... Gg........",  # Sword
    " ".join(["wwG..wwG"] + ["wGg..wGg"] * 6 + ["Ggg..Ggg"]),  # Pause
]

ITEMS = [
    # Sword
    """...........www ..........wwSs .........wwSSs ........wwSSs. .......wwSSs.. ......wwSSs... ..G..wwSSs....
    ..GGwwSSs..... ...GGSSs...... ....GEs....... ...ooGgg...... ..oob..gg..... GGob.......... Gg............""",
    # Potion
    """....OOob.... ....Ooob.... ...AAAAAa... ....A44a.... ....A44a.... ..AA4444aa.. .AwPPPPPPRa.
    AwPRRRRRRRra AwRRRRPRRRra ARRRRRRRRRra ARRRPRRRRrra .aRRRRRrrra. ..aarrrraa.. ....aaaa....""",
    # Ember
    """......E..... .G...EE..... ....EEE...E. ...EEGEE.... ..FEGGEE.F.. ..EEGGGEEF.. .FEGGwGGEEF.
    .EGGwwwGGEF. FEGwwwwwGEEF FEGwwwwGGEEF FEEGwwGGEEFF .FEEGGEEEFF. ..FFEEEFFe.. ...eeeeee...""",
    # Jelly
    """......LT...... .....LTT...... ...LLTTTTT.... ..LwwTTTTTTt.. .LwLTTTTTTTTt. .LLTTTTTLTTTt.
    .TTTTTTTTTTtt. TTTTLTTTTTTttt TTTTTTTTTttttt .tttttttttttt. ...ttt...tt...""",
    # Wing
    """....w......... ....VVVV...... ...VVvvvVVV... ...VuVVvvvvVV. ..VvuVuVVvvvvV ..VvuuVuuVvv.V
    .VvvuuVuuuV... .Vvuuu.VuuV... VVvu...Vu..V.. Vv.....V...V.. V......V......""",
    # Charm
    """...OOOOoo... ..O......o.. .O........o. .O........o. ..O......o.. ...O....o... ....oGGo....
    ....wGGG.... ...wGLTGg... ..wGLwTtGg.. ..GGTTTtGg.. ...GGttGg... ....GGgg.... .....gg.....""",
    # Ring
    """....wAAa.... ...AwAAaa... ....Aaaa.... ...GGaagg... ..wGGGGGGg.. .wGg....GGg. .wG......Gg.
    .GG......Gg. .GG......Gg. .GGG....wGg. ..GGGGwwGg.. ...gggggg...""",
]

POINTER = """##.......... #w#......... #ww#........ #wGw#....... #wGGw#...... #wGGGw#.....
#wGGGGw#.... #wGGGEEE#... #wEwG####... #E##wG#..... ##.#EE#..... ....##......"""


def save(name: str, frames: list[Pic]) -> None:
    sheet(frames, len(frames)).save(f"images/{name}.png")


def main() -> None:
    controls = [drawing(12, KNOB), drawing(12, KNOB_HOVERED), check_box(False), check_box(True), drawing(12, ARROW)]
    save("skin", SKIN)
    save("bars", [Pic(6, 6).text(0, 0, rows, KEY) for rows in BARS])
    save("icons", controls + [drawing(12, rows) for rows in ICONS])
    save("items", [drawing(16, rows) for rows in ITEMS])
    save("cursor", [Pic(12, 12).text(0, 0, POINTER, KEY)])


if __name__ == "__main__":
    main()
