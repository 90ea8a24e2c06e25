"""The tiles of the village."""

from functools import cache

from pixels import *


def tufts(p, seed, level, count):
    for n in range(count):
        shape = ("1.1 010", ".1.. 10.1 0.10", "1 0", "..1 1.0 0..", "00")[int(rand(seed, n, 3) * 5)]
        p.text(int(rand(seed, n) * 13), int(rand(seed, n, 1) * 14), shape, [GRASS[level - 1], GRASS[level + 1]])
    return p


@cache
def grass(variant):
    return tufts(Pic(16, 16).box(0, 0, 16, 16, GRASS[3]), variant, 3, (0, 1, 1, 2, 2, 3, 4, 5)[variant])


def field(corners, variant, x, y, rough):
    """Near 1 at the corners that hold the terrain (1 NW, 2 NE, 4 SW, 8 SE), and the same on both sides of a seam."""
    u, v = (min(max((n + 0.5) / 16, 0), 1) for n in (x, y))
    a, b, c, d = (corners >> n & 1 for n in range(4))
    value = (a + (b - a) * u) * (1 - v) + (c + (d - c) * u) * v
    wobble = noise(x, y, 4, 5, 16) * 0.5 + noise(x, y, 7, variant + corners * 9) * 20 * u * (1 - u) * v * (1 - v)
    return value + rough * wobble * min(1, 6 * value, 6 * (1 - value))


@cache
def meadow(corners, variant):
    p = grass(variant).cut(0, 0, 16, 16)
    light = tufts(Pic(16, 16).box(0, 0, 16, 16, GRASS[4]), variant + corners, 4, 1 + variant)
    for x, y in grid(16, 16):
        if field(corners, variant, x, y, 0.2) + 0.22 * (rand(x, y // 2) - 0.5) > 0.5:
            p.dot(x, y, light.at(x, y))
    return p


@cache
def path(corners, variant):
    p = grass(variant).cut(0, 0, 16, 16)

    def inside(x, y):
        return field(corners, variant, x, y, 0.16) + 0.14 * (rand(x % 16, y % 16 // 2) - 0.5) - 0.42

    for x, y in grid(16, 16):
        if inside(x, y) > 0:
            worn = inside(x, y) + 0.25 * noise(x, y * 2, 4, variant) > 0.3
            p.dot(x, y, DIRT[1 if inside(x, y - 1) <= 0 else 2 if inside(x, y) < 0.1 else 4 if worn else 3])
        elif inside(x, y) > -0.12:
            p.dot(x, y, GRASS[4 if inside(x, y - 1) > 0 else 2])
    for n in range(1 + variant):
        x, y = 1 + int(rand(n, variant, corners) * 12), 1 + int(rand(n, variant, corners, 1) * 12)
        if inside(x, y) > 0.2:
            p.text(x, y, ("333", "55 23", "3", "33. .33", "5 3")[(n + variant + corners) % 5], DIRT)
    return p


@cache
def water(corners, variant):
    p = grass(variant).cut(0, 0, 16, 16)
    for x, y in grid(16, 16):
        depth = [field(corners, variant, x, y - n, 0.09) - 0.3 for n in range(6)]
        if depth[0] < 0:
            if depth[0] > -0.08:
                p.dot(x, y, GRASS[5 if depth[1] > depth[0] else 4])
        elif min(depth[:5]) < 0:
            p.dot(x, y, GRASS[1] if depth[1] < 0 else tone(DIRT, 1.2 + noise(x * 2, y, 4, 0, 16) - (depth[3] > 0)))
        elif depth[0] < 0.06:
            p.dot(x, y, DIRT[0])
        elif depth[0] < 0.13 or depth[5] < 0:
            p.dot(x, y, WATER[5 if rand(x // 2, y // 2) > 0.55 else 4])
        else:
            p.dot(x, y, WATER[3 if depth[0] + 0.07 * (y % 2) < 0.48 else 2])
    for n in range(variant + 1):
        x, y = int(rand(n, variant, corners) * 11), int(rand(n, variant, corners, 1) * 14)
        if p.at(x, y) == p.at(x + 4, y + 1) == WATER[2]:
            p.text(x, y, (".333. 3...3", "3443", "111", "333")[(n + variant) % 4], WATER)
    return p


@cache
def cobbles(corners, phase):
    p = Pic(16, 16)
    for x, y in grid(16, 16):
        joint, dx, dy, pick = cells(x + phase % 2 * 16, y + phase // 2 * 16, 8, 16 / 3, 4, 6)
        if field(corners, 0, x - dx * 8, y - dy * 5.3, 0) > 0.35 + 0.3 * pick:
            shade = mix(STONE[4], ROCK[4], pick > 0.6) if pick > 0.25 else STONE[3]
            shade = mix(shade, STONE[5], 0.5) if dy + dx * 0.5 < -0.28 else mix(shade, STONE[2], 0.35) if dy > 0.25 else shade
            p.dot(x, y, mix(ROCK[2], DIRT[2], 0.4) if joint < 0.75 else shade)
    return p


@cache
def cliff(phase, slope):
    """A column of six tiles. Its foot starts at y = 64 and ends `slope` tiles lower, or starts a tile lower to rise."""
    p = Pic(16, 96)
    for x, y in grid(16, 96):
        u, share = x + phase * 16, (x + 0.5) / 16
        v = y - (share if slope > 0 else 1 - share if slope else 0) * 16
        top, foot = 17 + 2 * noise(u, 0, 4, 1, 48), 62 + 2 * noise(u, 0, 6, 2, 48)
        joint, dx, dy, pick = cells(u, v, 12, 15, 4, 8, 3)
        lip = top + 2 + 4 * rand(u // 2, 7) ** 2
        if top - 3 < v < lip:
            p.dot(x, y, GRASS[4 if v < top - 1 else 5 if v < top else 2 if v < lip - 1 else 1])
        elif lip <= v < foot:
            level = 3.1 - (v - 20) / 36 + pick * 0.6 - slope * -0.4 + (0.9 if dy + dx * 0.6 < -0.25 else -0.8 if dx + dy * 0.6 > 0.25 else 0)
            p.dot(x, y, tone(ROCK, level + 0.35 * noise(u, v * 3, 6, 0, 48) - 1.7 * (joint < 1.1) - 1.3 * (v < lip + 2)))
            if v > foot - 4 * rand(u, 9) ** 2:
                p.dot(x, y, GRASS[2])
        elif foot <= v < foot + 5:
            p.dot(x, y, SHADOW)
    return p


def cliffs(w):
    return sheet([cliff(n % 3, 0) for n in range(w)], w)


def cave_mouth():
    p = cliffs(3)
    for x, y in grid(48, 66):
        r = math.hypot((x - 23.5) / 13, min(0, y - 50) / 19)
        if r < 1:
            p.dot(x, y, tone([INK] + ROCK[:1] + DIRT[:4], max((y - 55) / 2.2 + (x + y) % 2 * 0.5, r * 6 - 4.4)))
    for degrees in 180, 0, 158, 22, 135, 45, 112, 68, 90:
        x, y = 24 + 17 * math.cos(math.radians(degrees)), 51 - 22 * math.sin(math.radians(degrees))
        p.put(Pic(48, 96).ball(x, y, 4.6, 5, STONE, 3, 1.6, 0.4).outline())
    for x in 7, 41:
        p.put(Pic(48, 96).ball(x, 60, 5.5, 5, STONE, 2.8, 1.6, 0.4).outline())
    return p.text(22, 26, ".4. .34 343 232", FIRE)


def waterfall():
    p = cliffs(3)
    for x, y in grid(40, 50):
        streak = noise(x * 6, y, 12, 2) + 0.4 * noise(x * 4, y, 4)
        p.dot(x + 4, y + 14, WATER[1] if x in (0, 39) else tone(WATER, 3.2 + streak + 1.3 * (2 < y < 7) + y / 70 - (y < 2)))
    for n in range(22):
        p.ball(4 + n * 17 % 41, 62 + rand(n) * 7, 3.5, 2.8, WATER, 4.7, 1)
    return p


@cache
def fence(north, east, west):
    p = Pic(16, 16)
    for y in 5, 9:
        for x in [0] * west + [8] * east:
            p.box(x, y, 8, 1, WOOD[4]).box(x, y + 1, 8, 1, WOOD[2]).box(x, 14, 8, 2, SHADOW)
    if north:
        p.box(7, 0, 2, 4, WOOD[3])
    return p.block(6, 2, 4, 12, WOOD).box(6, 2, 4, 2, WOOD[5]).outline()


@cache
def wall(variant):
    p = Pic(16, 16).box(0, 0, 16, 16, STONE[0]).masonry(0, 6, 16, 9, level=2.5, brick=(8, 3)).masonry(0, 1, 16, 5, level=4, brick=(8, 5))
    return p.ball(3 + variant * 3, 3, 3, 2, GRASS, 3.6, 1.4, 1).text(2 + variant * 3, 5, "2.3 3.2 2.. 3..", GRASS) if variant else p


def bridge():
    p = Pic(96, 64).box(12, 52, 72, 8, SHADOW)
    for x in range(96):
        rise = round(4 * math.sin(math.pi * (x + 0.5) / 96))
        for y in range(36):
            level = 3.3 + rand(x // 6) * 0.8 + 0.5 * noise(x * 3, y, 8) - 1.6 * (x % 6 == 5) - 1.2 * (y < 5) - 2 * (y > 32)
            p.dot(x, 17 + y - rise, WOOD[1] if x % 6 == 2 and y in (8, 27) else tone(WOOD, level))
        for y in 10, 46:
            p.text(x, y - rise, "0 5 3 0", WOOD)
    for x in 1, 23, 46, 68, 90:
        for y in 7, 43:
            p.put(Pic(7, 16).block(1, 1, 4, 13, WOOD, 2).box(1, 1, 4, 2, WOOD[5]).outline(), x - 1, y - round(4 * math.sin(math.pi * x / 92)))
    return p


def flowers(colors, seed):
    p = Pic(16, 16)
    for x, y in ((1, 2), (9, 0), (6, 8), (12, 9))[seed % 2:]:
        key = dict(a=colors[4], b=colors[3], c=FIRE[4], g=GRASS[1], h=GRASS[5])
        p.text(x + int(rand(seed, x) * 2), y + int(rand(seed, y) * 3), ".a. acb .b. hg." if rand(x, seed, 2) > 0.3 else "ab bb g.", key)
    return p


def crop(kind):
    p = Pic(16, 16)
    for x, y in grid(16, 16):
        p.dot(x, y, tone(DIRT, (1, 2, 2, 1, 1, 1, 0, 0)[y % 8] + 0.7 * noise(x, y, 2, 0, 16)))
    plant = Pic(16, 16)
    if kind == 0:
        plant.ball(8, 9, 5.5, 4, GRASS, 3.4, 1.4, 0.8).oval(8, 8, 3.6, 3.4, GRASS[2]).ball(8, 7.5, 3, 3, GRASS, 5.2, 1)
    elif kind == 1:
        plant.ball(5, 9, 3, 4, AMBER).ball(11, 9, 3, 4, AMBER).ball(8, 9, 2.6, 4.5, AMBER, 3.4).text(7, 3, ".45 3..", GRASS)
    else:
        plant.text(2, 4, "5.4.5..5.4.5 .454....454. ..3......3..", GRASS).text(3, 7, "432....432 .2......2.", AMBER)
    return p.put(plant.outline(0.7))


FLOWERS = [flowers(colors, n) for colors in (CREAM, RED, VIOLET, STRAW) for n in (colors[0][0], colors[0][0] + 1)]
CROPS = [crop(n) for n in range(3)]
LITTER = [
    Pic(16, 16).text(3, 5, "...5....5. 5..4.5..4. 4.54.4.54. 34.3435.3. .3232323.. ..11111...", GRASS),
    Pic(16, 16).text(5, 3, "..5... 5.4..5 4.3.4. .3232. .1111.", GRASS),
    Pic(16, 16).ball(6, 9, 3, 2.2, STONE, 3.4).ball(11.5, 12, 1.6, 1.3, STONE, 3.4).outline(0.55),
    Pic(16, 16).text(3, 6, ".353. 33352 ..... ", RED).text(5, 8, "4 3", CREAM).text(10, 10, "532", RED).dot(11, 11, CREAM[3]).outline(0.55),
]
LEAVES = Pic(16, 16).text(1, 2, "43.......... .......3.... ......42.... ............ ..3......... ..32......43 ............ ............ .....44..... 2.....3.....", AMBER)
LILIES = [
    Pic(16, 16).ball(6, 6, 4, 2.6, GRASS, 4.2, 1).ball(11, 12, 3, 2, GRASS, 4, 1).outline(0.5).text(4, 3, "5.5 454 .4.", VIOLET),
    Pic(16, 16).ball(9, 9, 4.6, 3, GRASS, 4.2, 1).line(CLEAR, 9, 9, 12, 11).outline(0.5),
    Pic(16, 16).ball(11, 4, 3, 2, GRASS, 4.2, 1).ball(4, 9, 2.4, 1.8, GRASS, 4, 1).outline(0.5),
]
REEDS = Pic(16, 16).text(3, 5, "..4....4.. 5.4..4.3.5 4.3..4.3.4 .43.53.34. .33.43.33. ..2.32.2.. ..2.22.2..", GRASS).text(5, 2, "3....3 2....2 2..3.2 ...2..", WOOD)
