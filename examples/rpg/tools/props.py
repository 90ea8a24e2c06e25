"""The trees, houses and smaller things of the village."""

from pixels import *


def tree(colors, seed, fruit=None):
    p = Pic(48, 64)
    for y in range(34, 61):
        half = 3 + max(0, y - 54) ** 2 / 11
        for x in range(round(24 - half), round(24 + half)):
            p.dot(x, y, tone(WOOD, 2.3 - (x - 24) / half + noise(x * 3, y, 4, seed) - 1.6 * (y < 50)))
    clumps = [(24, 13, 10), (14, 18, 8), (34, 18, 8), (9, 28, 7), (39, 28, 7), (24, 22, 9), (12, 37, 7), (36, 37, 7),
              (24, 40, 7), (17, 30, 8), (31, 31, 8)]
    return foliage(p, clumps, colors, seed, fruit).grounded(17, 5)


def foliage(p, clumps, colors, seed, fruit=None):
    """Clumps of small leaves, each shaded as part of its clump and of the whole crown."""
    for cx, cy, r in sorted(clumps, key=lambda c: -c[1]):
        cx, cy = cx + rand(cx, seed) * 2 - 1, cy + rand(cy, seed, 1) * 3 - 1.5
        p.oval(cx, cy + 1, r - 0.5, r - 0.5, colors[1])
        for j in range(r, -r - 1, -2):
            for i in range(-r + j // 2 % 2, r + 1, 3):
                if math.hypot(i, j) < r - 0.7:
                    x, y = cx + i + rand(i, j, cx) - 0.5, cy + j
                    level = 2.8 - (0.6 * i + 1.25 * j) / r - (x / p.w - 0.5) * 1.2 - (y / p.h - 0.4) * 2.6
                    p.text(int(x) - 1, int(y) - 1, "00. 000 .0.", [tone(colors, level + rand(x, y, seed) * 0.9 - 0.45)])
    for cx, cy, _ in clumps if fruit else ():
        p.text(cx + int(rand(cx, cy) * 6) - 3, cy + int(rand(cy, cx) * 5) - 2, "53 32", fruit)
    return p


def bush(colors, fruit=None):
    return foliage(Pic(32, 32), [(16, 18, 7), (10, 23, 5), (22, 23, 5), (16, 24, 5)], colors[1:], 4, fruit).grounded(13)


def pine():
    p = Pic(32, 64).block(14, 48, 5, 13, WOOD, 2).box(14, 48, 5, 7, WOOD[1])
    for top, tall, wide in (34, 19, 15), (25, 17, 13), (17, 15, 10.5), (10, 13, 8), (3, 11, 5):
        for x, y in grid(32, tall + 5):
            u = (x - 15.5) / wide
            hem = tall - 3.5 * u * u + (1.5, 0, -1, 0)[(x + top) % 4]
            if abs(u) < 0.1 + 0.9 * (y / (tall - 3)) ** 1.25 and abs(u) < 1 and y < hem:
                streak = noise(u * 30 / (0.4 + y / tall), y * 0.5, 3, top)
                p.dot(x, top + y, tone(PINE, 1.5 + 1.7 * y / tall - 1.4 * u + 0.8 * streak))
            elif hem <= y < hem + 2.5 and p.at(x, top + y)[3]:
                p.dot(x, top + y, PINE[1 if u < 0 else 0])
    return p.grounded(13, 4)


def window(p, x, y, shutters):
    p.box(x - 1, y - 1, 9, 10, WOOD[1]).box(x, y, 7, 8, FIRE[3]).box(x, y + 2, 7, 6, FIRE[4]).box(x + 1, y + 5, 5, 3, FIRE[5])
    p.box(x + 3, y, 1, 8, WOOD[2]).box(x, y + 3, 7, 1, WOOD[2])
    p.block(x - 3, y - 1, 2, 10, shutters).block(x + 8, y - 1, 2, 10, shutters).block(x - 2, y + 9, 11, 3, WOOD)
    for i in range(-1, 8):
        p.dot(x + i, y + 8, GRASS[3 + i % 2]).dot(x + i, y + 7 + i % 2 * 2, (RED[3], GRASS[4], WHITE)[i % 3])


def house(w, h, roof, shutters, gable=False):
    p, eaves, mid = Pic(w, h), h - 30, w // 2
    p.box(3, h - 8, w - 4, 8, SHADOW)
    for x, y in grid(w - 10, 22):
        p.dot(x + 5, eaves + y, tone(CREAM, 3.4 + 0.6 * noise(x, y, 4, w) - 1.0 * (y < 6) - 1.0 * (y < 4)))
    p.masonry(4, h - 9, w - 8, 6, brick=(5, 3)).box(5, h - 10, w - 10, 1, WOOD[2])
    for x in (4, w - 7) + ((mid - 16, mid + 13) if gable else ()):
        p.block(x, eaves, 3, 21, WOOD, 2)
    for x in (15, w - 22) if gable else (12, w - 19):
        window(p, x, h - 23, shutters)
    top = 9
    for x, y in grid(w, eaves + 3 - top):
        inset = 1 + 6 * (1 - y / (eaves + 3 - top)) ** (2 if roof is STRAW else 1)
        if inset <= x < w - inset:
            row, v = divmod(y + (round(noise(x, y // 7 * 9, 2) * 1.2) if roof is STRAW else 0), 7 if roof is STRAW else 4)
            column, u = divmod(x + row % 2 * 3, 6)
            level = 3.4 - y / eaves * 0.7 - x / w * 0.7
            if roof is STRAW:
                level += 0.6 * noise(x * 3, y, 4, row) + (v - 3) * 0.2 - 1.1 * (v == 0)
            else:
                level += rand(column, row, w) * 0.9 - 0.4 - 1.2 * (v == 3 or v == 2 and u in (0, 5) or u == 0 and v == 1) + 0.6 * (v == 1 and u in (2, 3))
            p.dot(x, top + y, tone(roof, level + (x < inset + 2) - (x >= w - inset - 2)))
    p.box(1, eaves + 2, w - 2, 1, roof[1]).block(7, top - 2, w - 14, 3, roof, 4).box(7, top + 1, w - 14, 1, roof[1])
    p.box(w - 18, 9, 9, 9, roof[1]).masonry(w - 21, 4, 8, 12, brick=(4, 3), bulge=0.6).block(w - 22, 1, 10, 4, STONE, 4).box(w - 20, 2, 6, 1, INK)
    span = 19 if gable else 9
    foot = eaves + 2 if gable else eaves - 5
    p.poly(roof[1], mid, foot - span - 4, mid + span + 3, foot - 1, mid, foot)
    p.poly(CREAM[3], mid - span + 3, foot + 4 * gable, mid - span + 3, foot - 3, mid, foot - span, mid + span - 4, foot - 3, mid + span - 4, foot + 4 * gable)
    for i in range(span):
        for x, level in (mid - 1 - i, 4), (mid + i, 3):
            y = foot - span + i
            p.box(x, y - 5, 1, 5, roof[level]).dot(x, y - 5, roof[level - 2]).dot(x, y, WOOD[1])
            if i < span - 3:
                p.box(x, y + 1, 1, 2, CREAM[2])
    r, y = (4.5, foot - 7) if gable else (2.8, foot - 3)
    p.oval(mid, y, r + 1, r + 1, WOOD[1]).ball(mid, y, r, r, FIRE, 4, 1)
    if gable:
        p.box(mid - 1, y - 4, 2, 9, WOOD[2]).box(mid - 4, y - 1, 8, 1, WOOD[2]).block(mid - 16, foot + 1, 32, 2, WOOD, 2)
    half = 7 if gable else 5
    p.oval(mid, h - 17, half + 1, 5, WOOD[0]).box(mid - half - 1, h - 17, 2 * half + 2, 13, WOOD[0])
    for i in range(-half, half):
        y = h - 20 + round((abs(i + 0.5) / half) ** 2 * 3)
        p.box(mid + i, y, 1, h - 4 - y, WOOD[(3, 3, 2)[i % 3]])
    p.box(mid - half, h - 15, half, 1, STONE[1]).box(mid - half, h - 8, half, 1, STONE[1]).box(mid + 2, h - 12, 1, 2, STRAW[4])
    return p.block(mid - half - 2, h - 4, 2 * half + 4, 3, STONE, 4).outline()


def well():
    p = Pic(32, 48).masonry(4, 34, 24, 9, bulge=1, brick=(5, 3)).masonry(7, 43, 18, 2, bulge=1, level=2)
    p.ball(16, 33, 12, 5, STONE, 4.2, 0.8, 0.3).oval(16, 33, 8.5, 3, STONE[0]).oval(16, 34.5, 6, 1.5, WATER[2])
    p.block(5, 16, 3, 18, WOOD).block(24, 16, 3, 18, WOOD).block(8, 22, 16, 2, WOOD, 2).box(15, 22, 2, 6, STRAW[4]).block(13, 27, 6, 4, WOOD)
    return p.masonry(3, 8, 26, 4, RED, brick=(4, 4)).masonry(1, 12, 30, 8, RED, brick=(4, 4)).block(4, 6, 24, 2, RED, 4).grounded(15, 4)


def barrel():
    p = Pic(16, 32)
    for x, y in grid(12, 14):
        if 0 < x < 11 or 2 < y < 11:
            p.dot(x + 2, y + 16, tone(STONE if y in (4, 10) else WOOD, 3.9 - abs(x - 3) * 0.3 - 0.8 * (x % 3 == 2)))
    return p.oval(8, 16, 5.5, 3, WOOD[4]).oval(8, 16, 4, 2, WOOD[2]).box(6, 16, 5, 1, WOOD[3]).grounded(8)


def crate():
    p = Pic(16, 32).block(1, 14, 14, 5, WOOD, 4).block(1, 19, 14, 11, WOOD).box(3, 21, 10, 7, WOOD[1])
    return p.box(2, 16, 12, 1, WOOD[3]).masonry(3, 22, 10, 6, WOOD, 2, (3, 9)).line(WOOD[4], 3, 27, 12, 21).line(WOOD[3], 4, 27, 12, 22).grounded(8)


def sign():
    p = Pic(16, 32).block(7, 12, 3, 18, WOOD, 2).block(1, 14, 14, 9, WOOD, 4)
    return p.text(3, 16, "111.11.111 .......... 11.1111.1. .......... 1111.11...", [0, WOOD[2]]).grounded(5, 2)


def lamp():
    p = Pic(16, 48).block(7, 20, 2, 24, STONE, 2).block(5, 42, 6, 4, STONE, 2).block(6, 27, 4, 2, STONE, 2)
    key = dict(a=STONE[1], b=STONE[3], o=FIRE[3], y=FIRE[4], w=FIRE[5])
    return p.text(3, 9, "....ba.... ...bbaa... .bbbbaaaa. bbaaaaaaaa .aoyyyyoa. .ayywwyya. .aywwwwya. .aywwwwya. ..aywwya.. ..aoyyoa.. ..bbaaaa.. ...aaaa...", key).grounded(6, 2)


def boulder():
    p = Pic(32, 32).ball(14, 20, 11, 9, STONE, 2.7, 1.9, 0.5).ball(24, 26, 5.5, 4, STONE, 2.7, 1.9, 0.4).ball(6, 27, 3.5, 3, STONE)
    return p.line(STONE[1], 16, 17, 14, 21, 16, 25).ball(11, 14, 6, 2.6, GRASS, 4, 1.4, 1).grounded(15, 4)


def log():
    p = Pic(32, 16)
    for x, y in grid(24, 8):
        p.dot(x + 4, y + 5, tone(WOOD, 3.5 - abs(y - 1) * 0.42 + 0.7 * noise(x, y * 4, 5)))
    return p.oval(27, 9, 3, 4, WOOD[5]).oval(27, 9, 1.6, 2.4, WOOD[3]).ball(10, 6, 4, 1.6, GRASS, 4, 1, 1).grounded(15)


def stump():
    p = Pic(16, 16).masonry(3, 6, 10, 8, WOOD, 2.4, (3, 9), 1).box(1, 12, 3, 2, WOOD[2]).box(12, 12, 3, 2, WOOD[1])
    return p.oval(8, 6, 5.4, 3, WOOD[5]).oval(8, 6, 3.4, 1.9, WOOD[3]).oval(8, 6, 2, 1, WOOD[4]).grounded(8)


def hay():
    p = Pic(32, 32).block(15, 3, 2, 8, WOOD)
    for y, rx in (23, 13), (18, 11), (12, 7):
        p.ball(16, y, rx, 6.5, STRAW, 3, 1.6, 0.7)
    return p.grounded(16, 4)


def stall():
    p = Pic(48, 48).box(5, 20, 38, 14, SHADOW).block(4, 18, 2, 27, WOOD).block(42, 18, 2, 27, WOOD)
    p.block(3, 31, 42, 6, WOOD, 4).masonry(5, 37, 38, 8, WOOD, 2.4, (5, 9))
    for i, colors in enumerate((RED, GRASS, AMBER)):
        p.block(7 + i * 12, 32, 11, 4, WOOD, 2)
        for x, y in (2, 0), (5, -1), (8, 0), (3.5, 2), (7, 2):
            p.ball(7.5 + i * 12 + x, 31 + y, 2, 2, colors, 3.4)
    for x, y in grid(42, 17):
        if y < 16 or 0 < x % 6 < 5:
            p.dot(3 + x, 7 + y, tone(CREAM if x // 6 % 2 else TEAL, (4 if x // 6 % 2 else 2.4) + (y in (10, 11)) - (y > 12 or y < 2)))
    return p.grounded(23, 3)


def scarecrow():
    p = Pic(32, 32).block(15, 20, 2, 10, WOOD).box(5, 15, 22, 2, STRAW[4]).block(8, 14, 16, 4, BLUE).block(12, 15, 8, 9, BLUE)
    p.box(16, 19, 3, 3, RED[3]).text(12, 24, "4.43.4.3", STRAW).ball(16, 10, 4, 4, AMBER, 3.6).dot(14, 10, INK).dot(17, 10, INK)
    return p.ball(16, 5, 3.5, 3, STRAW).block(9, 6, 14, 2, STRAW).grounded(6, 2)


# The name, the picture, and the solid cells at its foot.
PROPS = [
    ("Hall", house(96, 80, RED, TEAL[:1] + TEAL, True), (6, 3)),
    ("Cottage", house(64, 64, STRAW, RED), (4, 3)),
    ("BlueHouse", house(64, 64, BLUE, STRAW), (4, 3)),
    ("RedHouse", house(64, 64, RED, BLUE), (4, 3)),
    ("Oak", tree(GRASS, 1), (1, 1)),
    ("Maple", tree(AMBER, 2), (1, 1)),
    ("AppleTree", tree(GRASS, 3, RED), (1, 1)),
    ("Pine", pine(), (1, 1)),
    ("Stall", stall(), (3, 1)),
    ("Well", well(), (2, 1)),
    ("Lamp", lamp(), (1, 1)),
    ("Bush", bush(GRASS), (1, 1)),
    ("RoseBush", bush(PINE, RED), (1, 1)),
    ("Boulder", boulder(), (2, 1)),
    ("Hay", hay(), (2, 1)),
    ("Scarecrow", scarecrow(), (1, 1)),
    ("Barrel", barrel(), (1, 1)),
    ("Crate", crate(), (1, 1)),
    ("Sign", sign(), (1, 1)),
    ("Log", log(), (2, 1)),
    ("Stump", stump(), (1, 1)),
]
