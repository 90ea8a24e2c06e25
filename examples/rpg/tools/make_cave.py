"""Writes the cave's tileset and its normal map. Each tile is painted as colours and heights."""

from pixels import *

# The neighbours that are also wall: the sides, then the corners.
LAYOUT = """
S ES ESW SW NESW+NW ESW+SE ESW+SW NESW+NE ES+SE NESW+SE,SW ESW+SE,SW SW+SW
NS NES NESW NSW NES+SE NESW+NE,SE,SW NESW+NW,SE,SW NSW+SW NES+NE,SE NESW+NE,SW blank NESW+NW,SW
N NE NEW NW NES+NE NESW+NW,NE,SE NESW+NW,NE,SW NSW+NW NESW+NE,SE NESW+NW,NE,SE,SW NESW+NW,SE NSW+NW,SW
- E EW W NESW+SW NEW+NE NEW+NW NESW+SE NE+NE NEW+NE,NW NESW+NW,NE NW+NW
""".split()
FACE = 7  # The height of a wall's south face, in pixels.
FLOOR = ramp("4e4254 6c5e6a 827478 908280 9e9088 b8aa9a")
TOP = ramp("26223c 3c3654 4a4564 625f7c 8284a0 b0b6c8")


def floor(x, y, variant=0):
    u, v = min(max(x, 0), 15), min(max(y, 0), 15)
    inner = min(1, min(u, v, 15 - u, 15 - v) / 3)
    lumps = noise(x + y, y, 4, 7, 16) * 0.5 * (1 - inner) + noise(x, y * 1.6, 5, variant + 2) * inner
    level, height = 3 + lumps * 0.95, lumps * 0.45
    if variant in (4, 5, 6, 7):
        joint, dx, dy, pick = cells(x, y, 8, 6, 9, 9, variant)
        if math.hypot(x - dx * 8 - 7.5, y - dy * 6 - 7.5) < (5.5 if variant < 6 else 7) and inner > 0.3:
            level, height = (1.2, -0.3) if joint < 0.9 else (3.4 + pick * 0.8 - dy * 1.5, min(joint, 2.2) * 0.4)
    elif rand(x, y, variant) < 0.008 * variant * inner:
        level, height = level + (2 if x % 2 else -1.6), height + 0.5
    return tone(FLOOR, level), height


def wall(name):
    sides, _, corners = name.partition("+")

    def depth(x, y):
        """How far a pixel is inside the top of the wall, up to 6."""
        gaps = {"W": x + 0.5, "E": 15.5 - x, "N": y + 0.5, "S": 15.5 - FACE - y}
        dx, dy = (min([6] + [gaps[side] for side in pair if side not in sides]) for pair in ("WE", "NS"))
        inside = 6 - math.hypot(6 - dx, 6 - dy)
        for a, b in "NE", "NW", "SE", "SW":
            if a in sides and b in sides and a + b not in corners:
                inside = min(inside, math.hypot(max(gaps[a], 0), max(gaps[b], 0)))
        return inside - (1.7 - min(cells(x, y, 8, 16 / 3, 2, 3, 11)[0], 3.4) * 0.6) * min(1, (6 - inside) / 3)

    def paint(x, y):
        d = depth(x, y)
        if d > 0:
            joint, dx, dy, pick = cells(x, y, 8, 16 / 3, 2, 3, 11)
            rim = max(0, min(1, (6 - d) / 2.2))
            level = 2 + rim * 1.5 + (0.7 + rim) * (pick * 0.6 - 0.3 - dy * 1.2 - dx * 0.5) - (joint < 0.8) * (1 + rim * 0.6)
            if d < 1:
                level = 4.3 if depth(x, y + 1) <= 0 < depth(x, y - 1) else 0.4
            return tone(TOP, level), 6.5 + min(d, 4) * 0.8 + min(joint, 2) * (0.2 + 0.45 * rim)
        drop = next((n for n in range(1, FACE + 1) if depth(x, y - n) > 0), 0) if y > 2 else 0
        if drop:
            joint, dx, dy, pick = cells(x, y, 16 / 3, 8, 3, 2, 6)
            level = 3.7 - drop * 0.3 + pick * 0.7 - dx * 1.3 - 1.5 * (joint < 0.6) - 1.6 * (drop == 1)
            return tone(ROCK, 0.6 if drop == FACE else level), 6.5 - drop * 0.9 + min(joint, 2) * 0.5
        color, height = floor(x, y)
        return mix(color, FLOOR[0], 0.55), height + max(0, 5 + d * 2) * (y < 14 or "S" in sides)

    return paint


def over(picture, variant, rise=1.6):
    """The floor, with a picture lying on it."""

    def paint(x, y):
        color, height = floor(x, y, variant)
        if picture.at(x, y)[3]:
            cover = sum(picture.at(x + i - 1, y + j - 1)[3] > 0 for i, j in grid(3, 3)) / 9
            return picture.at(x, y), rise * cover + (sum(picture.at(x, y)[:3]) / 500 if rise > 0 else 0)
        return color, height

    return paint


def puddle(*pools):
    p = Pic(16, 16)
    for color, lower, shrink in (FLOOR[0], 0, 0), (WATER[2], 0.5, 0.8), (WATER[3], 1.2, 1.6):
        for x, y, rx, ry in pools:
            p.oval(x, y + lower, rx - shrink, ry - shrink, color)
    return over(p.text(pools[0][0] - 2, pools[0][1], "554 ..... ..44", WATER), 0, -0.6)


def stones(*places):
    p = Pic(16, 16)
    for x, y, r in places:
        p.put(Pic(16, 16).ball(x, y, r, r * 0.8, STONE, 3.4, 1.6, 0.3).outline(0.6))
    return over(p, 1, 2.4)


def moss(seed, size):
    p = Pic(16, 16)
    for x, y in grid(16, 16):
        amount = size - math.hypot(x - 7.5, (y - 7.5) * 1.2) + 2.5 * noise(x, y, 3, seed) + rand(x, y, seed) * 3.5 - 2
        if amount > 0:
            p.dot(x, y, mix(tone(PINE, 3.4 + 1.2 * noise(x, y, 2, seed)), FLOOR[2], 0.55 if amount < 1.5 else 0.2))
    return p


def stairs(down):
    p = Pic(16, 16).block(0, 0, 16, 16, STONE, 3).box(2, 1, 12, 15, INK)
    for n in range(5):
        dim = (4 - n) * 0.21 if down else n * 0.08
        p.box(2, 1 + n * 3, 12, 2, mix(CREAM[2 if down else 4], INK, dim)).box(2, 3 + n * 3, 12, 1, mix(STONE[2], INK, dim))
    return lambda x, y: (p.at(x, y), 2 if x < 2 or x > 13 else (y - 1) // 3 * (0.8 if down else -0.8) - (3 if down else -2))


def mushrooms(colors):
    p = Pic(16, 16)
    for x, y in (2, 3), (8, 7):
        p.text(x, y, ".454. 43353 22222", colors).text(x + 2, y + 3, "3 4", CREAM)
    return over(moss(9, 5).put(p.outline(0.6)), 0)


def bones(x, y, rows):
    return over(Pic(16, 16).text(x, y, rows, CREAM).outline(0.65), 1)


TILES = [None if name == "blank" else wall(name) for name in LAYOUT]
TILES += [lambda x, y, n=n: floor(x, y, n) for n in range(8)]
TILES += [puddle((8, 8, 7, 4.5)), puddle((6, 6, 5, 3.6), (10, 10, 5, 3.6))]
TILES += [stones((5, 5, 2), (11, 11, 1.6)), stones((7, 6, 3.4), (12, 10, 2), (4, 11, 2.2))]
TILES += [
    bones(4, 4, ".45554. 4555543 4005003 4005003 .44043. .4.4.3."),
    bones(2, 3, "45......... 554........ ..54....... ...54...... ....543..45 .....43.54. .......54.. .....454... ......3...."),
    bones(3, 4, ".5.5.5.... 4.4.4.4... 4.4.4.4... 5555554543 3.3.3.3... .3.3.3...."),
    over(moss(1, 4), 0, 0.5), over(moss(2, 6), 1, 0.5), over(moss(3, 7), 2, 0.5), mushrooms(TEAL), mushrooms(VIOLET),
    over(Pic(16, 16).line(FLOOR[0], 2, 3, 6, 6, 7, 9, 13, 12).line(FLOOR[1], 6, 6, 11, 4), 0, -1.5),
    over(Pic(16, 16).line(FLOOR[0], 2, 3, 6, 6, 7, 9, 13, 12).line(FIRE[2], 3, 3, 7, 6, 8, 9, 12, 11).line(FIRE[4], 7, 6, 8, 8), 0, -1.5),
    stairs(True), stairs(False),
]

colors, normals = [], []
for paint in TILES:
    tile, heights = Pic(18, 18), np.zeros((18, 18))
    for x, y in grid(18, 18) if paint else ():
        color, heights[y, x] = paint(x - 1, y - 1)
        tile.dot(x, y, color)
    colors.append(tile.cut(1, 1, 16, 16))
    normals.append(normal_map(heights).cut(1, 1, 16, 16))
sheet(colors, 12).save("images/cave.png")
sheet(normals, 12).save("images/cave_normal.png")
