"""Writes the sheets of the people, the monsters, the things and the effects."""

from pixels import *


def save(name, frames, columns=None, lit=True):
    sheet(frames, columns or len(frames)).save(f"images/{name}.png")
    if lit:
        sheet([frame.normals() for frame in frames], columns or len(frames)).save(f"images/{name}_normal.png")


def flame(w, h, phase):
    """Tongues that rise once as `phase` goes from 0 to 1."""
    p, turn = Pic(w, h), phase * math.tau
    for x, y in grid(w, h):
        up = 1 - (y + 0.5) / h
        u = (x + 0.5 - w / 2) / (w / 2) + 0.3 * up * math.sin(up * 7 - turn)
        heat = 1 - math.hypot(u * (1 + up * 0.5), (up - 0.25) / (0.72 if up > 0.25 else 0.27))
        heat += 0.42 * up * noise(x * 32 / w, y * 20 / h + phase * 32, 8, 3, 32) * (1 - abs(u))
        heat += 0.4 * up * (1 - up) * (w > 14) * (math.cos(u * 9 + math.sin(turn) * 1.5) - 0.2) * (heat > -0.25)
        if heat > 0.03:
            p.dot(x, y, tone(FIRE, 1.5 + heat * 4.6))
    return p


# People. Small letters are shade: h hair, s skin, c clothes, k scarf or collar.

DOWN, UP, SIDE = range(3)
HEADS = [
    "...hHHHhh... ..hHIIHHhh.. .hHIIHHHHhh. hhHHHHHhHhhg hhHhhHhhhhhg hhhshhsshhhg ghSSShSSSshg ghSeSSSSeShg .sSeSSSSeSs. ..rSSSSSSr.. ...ssssss...",
    "...hHHHhh... ..hHIIHHhh.. .hHIIHHHHhh. hhHHHHHHHhhg hhHHHhHHhhhg hhHhHhHhhhhg ghhhhhhhhhgg ghhghhhghhgg .gghghhgggg. ..gggggggg.. ....ssss....",
    "...hHHHhh... ..hHIIHHHh.. .hHIIHHHHHh. hhHHHHHhHHhh hhHHhHhhhhhh hhhhhhhshsh. ghhhhhSSSSS. ghhSshSSeSS. .ghsSSSSeSS. ..ggsSrSSS.. ....sssss...",
]
BODIES = [
    "kKKKKKKk cCkKKkCc cCCkCCCc cCDCCCcc bbbyybbb cCCCCCcc",
    "kKKKKKKk cCKKkCCc cCKKkCCc cCCKkCcc bbbkbbbb cCCCCCcc",
    ".kKKKKK. KKcCCkk. kkcCDCc. k.cCCCc. ..bbbby. .ccCCCc.",
]


def person(way, step, hair, clothes, scarf, dress=None, arms=True, short=0):
    """A 16x24 frame without its outline. Step 0 stands, steps 1 to 4 walk and step 5 breathes out."""
    key = dict(g=hair[1], h=hair[2], H=hair[3], I=hair[4], s=SKIN[2], S=SKIN[3], r=RED[4], e=INK, c=clothes[2], C=clothes[3],
               D=clothes[4], k=scarf[2], K=scarf[3], b=WOOD[1], y=STRAW[4], l=STONE[1], o=WOOD[2], O=WOOD[3])
    p, stride, bob = Pic(16, 24), (0, 1, 0, -1, 0, 0)[step], int(step in (1, 3, 5)) + short
    if way == SIDE:
        p.text(4, 19, {0: "..llll.. ..llll.. ..oOO... ..oOOO..", 1: "..llll.. .ll..ll. oo...OO. .oo..OOO", -1: "..llll.. .ll..ll. OO...oo. .OO..ooo"}[stride], key)
    else:
        p.text(5, 19 - 2 * (stride > 0), "ll ll Oo Oo", key).text(9, 19 - 2 * (stride < 0), "ll ll Oo Oo", key)
    p.text(4, 13 + bob, " ".join(BODIES[way].split()[: 6 - short]), key)
    if dress:
        dress(p, way, bob, False)
    if arms and way == SIDE:
        p.text(7 - stride, 15 + bob, "DD", key).text(7 - stride * 2, 16 + bob, "Dc SS", key)
    elif arms:
        p.text(3, 14 + bob, "C " * (2 + stride) + "S", key).text(12, 14 + bob, "c " * (2 - stride) + "s", key)
    p.text(2, 2 + bob, HEADS[way], key)
    if dress:
        dress(p, way, bob, True)
    return p


def elder(p, way, bob, head):
    if not head:
        return p.block(4, 17, 8, 5, VIOLET, 2).box(4, 21, 8, 1, STRAW[3]).box(7, 15 + bob, 2 - (way == SIDE), 6 - bob, STRAW[3] if way == DOWN else VIOLET[2])
    if way != UP:
        p.text(4 + 3 * (way == SIDE), 11 + bob, "4.4554.3 45544543 .455543. ..4543.. ...43..." if way == DOWN else "4.4554 455543 .45543 ..453. ...3..", CREAM)
    x = 2 if way == UP else 13
    p.box(x, 10, 1, 13, WOOD[3]).text(x - 1, 7, ".5. 432 .2.", TEAL).dot(x, 16, SKIN[3])


def farmer(p, way, bob, head):
    if head:
        p.ball(8, 6 + bob, 7, 2.2, STRAW, 3.2, 1.2).ball(8, 3.6 + bob, 4.4, 2.8, STRAW, 3.4, 1.2).box(4, 5 + bob, 8, 1, RED[2])
    else:
        p.block(5, 16 + bob, 6, 4, BLUE, 2).box(5, 14 + bob, 1, 2, BLUE[3]).box(10, 14 + bob, 1, 2, BLUE[3])


def baker(p, way, bob, head):
    if head:
        return p.ball(8, 3.6 + bob, 5.4, 2.8, CREAM, 4, 1.2).box(3, 5 + bob, 10, 1, CREAM[2])
    p.block(4, 18, 8, 3, RED, 3)
    return p.text(6, 16 + bob, "4334 .44.", CREAM) if way == UP else p.block(6 + 3 * (way == SIDE), 15 + bob, 4 - (way == SIDE), 5, CREAM, 4)


def child(p, way, bob, head):
    for x in ((1, 13), (1, 13), (1,))[way] if head else ():
        p.text(x, 7 + bob, "33", RED).text(x, 8 + bob, "43 43 32", STRAW)


def hero(way, step, swing=None):
    p, sword = Pic(40, 40), Pic(40, 40)
    body = person(way, step, AMBER, TEAL, RED, arms=swing is None)
    if swing is None:
        return p.put(body, 12, 6).outline()
    angle = math.radians(((175, 125, 75, 35), (-5, -55, -105, -150), (-135, -45, 10, 50))[way][swing])
    lean = int(swing in (1, 2))
    dx, dy, cx, cy = math.cos(angle), math.sin(angle), 20 + (way == SIDE) * (2 - (swing == 0) * 5), (22, 17, 21)[way]

    def along(r, across=0):
        return cx + dx * r - dy * across, cy + dy * r + dx * across

    sword.line(TEAL[3], *along(1), *along(4), width=2).line(STONE[4], *along(6), *along(13), width=2).line(WHITE, *along(6), *along(15))
    sword.line(STRAW[4], *along(6, -2), *along(6, 2)).oval(*along(4), 1.4, 1.4, SKIN[3]).outline()
    p.put(body, 12 + lean * (way == SIDE), 6 + lean * (1, -1, 0)[way]).outline()
    return sword.put(p) if way == UP or (way, swing) == (SIDE, 0) else p.put(sword)


save("hero", [hero(way, *pose) for way in range(3) for pose in [(n,) for n in (0, 5, 1, 2, 3, 4)] + [(0, 0), (1, 1), (1, 2), (0, 3)]], 10)
PEOPLE = [(STONE[1:] + [WHITE], VIOLET[:1] + VIOLET, STRAW, elder, True, 0), (WOOD, CREAM, RED, farmer, True, 0),
          (WOOD[:1] + WOOD, RED, CREAM, baker, True, 0), (STRAW, BLUE, CREAM[1:], child, True, 2)]
save("people", [person(way, step, *look).outline() for look in PEOPLE for way in range(3) for step in (0, 5, 1, 2, 3, 4)], 6, False)

# Monsters.


def slime(rx, ry, lift):
    p, y = Pic(24, 24), 22 - lift - ry * 0.8
    p.ball(12, y, rx, ry, TEAL, 2.7, 1.3).box(0, 22 - lift, 24, 9, CLEAR).oval(13, y + ry * 0.45, rx * 0.6, ry * 0.22, TEAL[3])
    p.text(int(13 - rx * 0.6), int(y - ry * 0.65), ".55 54. ", TEAL)
    return p.text(8, int(y - 1), "we....we ee....ee ee.ee.ee", dict(w=WHITE, e=TEAL[0])).outline()


def bat(flap, bob):
    p, y = Pic(32, 24), 12 + bob
    wrist, tip = (21 + (abs(flap) < 5), y - 2 + flap * 0.7), (29 - abs(flap) * 0.45, y + flap)
    p.poly(VIOLET[2], 17, y - 1, *wrist, *tip, 25, y + 1 + flap * 0.6, 24, y + 4 + flap * 0.45, 21, y + 2 + flap * 0.2, 18, y + 4)
    p.poly(VIOLET[2], 17, y, *tip, 21, y + 3 + max(flap, 0) * 0.7)
    p.line(VIOLET[1], *wrist, 24, y + 3 + flap * 0.45).line(VIOLET[4], 17, y - 1, *wrist, *tip)
    p.image.alpha_composite(p.image.transpose(Image.Transpose.FLIP_LEFT_RIGHT))
    p.ball(16, y + 1, 4.2, 5, VIOLET, 2.6, 1.3).text(12, y - 6, "3......3 34....43 33....32", VIOLET)
    return p.text(13, y - 1, "oy..yo .y..y. ...... .weew. .w..w.", dict(y=FIRE[4], o=FIRE[2], w=WHITE, e=INK)).outline()


def guardian(bob, stride, hands, glow=FIRE):
    p = Pic(48, 48)

    def rock(x, y, rx, ry, level=3):
        p.put(Pic(48, 48).ball(x, y, rx, ry, STONE, level, 1.5, 0.45).outline(0.7))

    for side in -1, 1:
        rock(24 + side * 6, 42 - max(0, side * stride) * 2, 4.6, 4.6, 2.4)
    rock(24, 35 + bob, 8, 5, 2.3)
    rock(24, 26 + bob, 11.5, 10)
    for points in (24, 29, 19, 28, 17, 25), (24, 29, 28, 32, 29, 34), (24, 29, 29, 26, 31, 27), (23, 30, 21, 34):
        p.line(glow[2], *(n + bob * (i % 2) for i, n in enumerate(points)))
    p.oval(24, 29 + bob, 3.6, 3.6, glow[0]).ball(24, 29 + bob, 2.7, 2.7, glow, 4, 1.4)
    for side in -1, 1:
        rock(24 + side * 15, 25 + bob + hands * 0.4, 3.6, 5, 2.4)
        rock(24 + side * 13, 19 + bob, 6, 5.2, 3.3)
        p.ball(23 + side * 13, 16 + bob, 3.8, 1.8, PINE, 4, 1.2, 1)
        rock(24 + side * (17 - abs(hands) * 0.22), 34 + bob + hands - side * stride * 2, 5.2, 5.6)
    p.put(Pic(48, 48).text(17, 5 + bob, "5............4 54..........43 43..........32 443........332 .33........32.", CREAM).outline())
    rock(24, 15 + bob, 6.6, 6, 3.4)
    p.text(19, 14 + bob, "00......00 3400..0043 .45....54. .22....22.", [STONE[0]] + glow[1:])
    return p.box(22, 19 + bob, 4, 1, STONE[0])


save("slime", [slime(*shape) for shape in ((8, 7, 0), (8.4, 6.6, 0), (9, 6, 0), (8.4, 6.6, 0), (10, 5, 0), (6.4, 8.6, 2), (7.4, 7.4, 6), (6.8, 8, 2))], 4)
save("bat", [bat(*pose) for pose in ((-8, 1), (-2, 0), (7, -1), (2, 0))])
POSES = [(0, 0, 0), (1, 0, 0), (2, 0, 2, STONE[:2] + STONE[:4]), (1, 0, 1, FIRE[:2] + FIRE[:4]), (1, 1, 0), (0, 0, 0), (1, -1, 0), (0, 0, 0),
         (-1, 0, -12), (-2, 0, -23), (4, 0, 3), (2, 0, 3)]
save("guardian", [guardian(*pose) for pose in POSES], 4)

# Things.


def campfire(phase):
    p = Pic(32, 32).oval(16, 25, 9, 4, ROCK[0])

    def ring(angles):
        for a in map(math.radians, angles):
            p.put(Pic(32, 32).ball(16 + 9.5 * math.cos(a), 24.5 + 4.2 * math.sin(a), 2.8, 2.2, STONE, 3.2).outline(0.7))

    ring((250, 290, 215, 325, 180, 0))
    p.line(WOOD[2], 10, 26, 19, 20, width=3).line(WOOD[3], 21, 26, 13, 20, width=3).dot(21, 26, WOOD[5])
    if phase is not None:
        p.put(flame(16, 22, phase), 8, 4)
    ring((145, 35, 110, 70))
    return p


def beacon(phase):
    p = Pic(32, 64).masonry(1, 56, 30, 6, bulge=0.6).block(1, 52, 30, 4, STONE, 4).masonry(5, 50, 22, 4, level=2.6).block(5, 47, 22, 3, STONE, 4)
    p.masonry(9, 31, 14, 18, bulge=1, brick=(5, 4)).box(9, 31, 14, 3, STONE[1]).block(12, 35, 8, 11, STONE, 1)
    p.text(14, 37, "..4. .43. .33. 3443 3553 .33.", STONE[:1] * 2 + STONE[:4] if phase is None else FIRE)
    p.text(2, 52, "343.. 2.32. ...2.", GRASS).text(24, 54, ".343 32.2 2...", GRASS)
    p.put(Pic(32, 64).ball(16, 24, 12, 8, STRAW, 2.4, 1.5).box(0, 0, 32, 24, CLEAR)).oval(16, 24, 13, 4, STRAW[3]).oval(16, 23.6, 11, 2.8, ROCK[0])
    for x, y in (11, 23), (20, 23), (15, 22), (17, 24):
        p.ball(x, y, 3, 2, STONE if phase is None else FIRE, 1.4)
    p.grounded(16)
    if phase is not None:
        p.put(flame(24, 26, phase), 4, 0)
    for x, y in (3, 20), (10, 23), (20, 23), (27, 20):
        p.text(x, y, "4. 42 42 32", STRAW)
    return p


def chest(lid):
    p = Pic(16, 16).block(1, 8, 14, 7, WOOD, 2).box(2, 11, 12, 1, WOOD[1])
    top, tall = ((3, 6), (2, 5), (1, 4))[lid]
    p.box(1, top + 1, 14, 8 - top, WOOD[0]).block(1, top + 1, 14, tall - 1, WOOD, 3 - lid // 2).box(2, top, 12, 1, WOOD[4])
    for x in 3, 11:
        p.block(x, top, 2, tall, STRAW, 4).block(x, 9, 2, 6, STRAW, 3)
    if lid == 0:
        p.box(1, 8, 14, 1, WOOD[0]).text(6, 7, "4554 4004 3403 .33.", STRAW)
    else:
        p.box(1, 9, 14, 1, STRAW[4]).text(7, 10, "43 32", STRAW).box(2, 7, 12, 1, FIRE[4] if lid == 1 else WOOD[0])
    return p.outline()


def lever(lean):
    p = Pic(16, 16).block(2, 11, 12, 4, STONE).ball(8, 11, 3.5, 2.5, STONE, 2).line(WOOD[4], 8, 11, 8 + lean, 4, width=2)
    return p.ball(8.5 + lean, 3.4 + abs(lean) / 4, 2.4, 2.4, TEAL if lean > 0 else RED, 3.2).outline()


def gate(lift):
    p = Pic(48, 48)
    for y in 27, 38:
        p.block(6, y - lift, 36, 2, STONE, 2)
    for x in range(11, 40, 6):
        p.block(x, 14 - lift, 2, 31, STONE, 3).dot(x, 45 - lift, STONE[5])
    p.box(0, 0, 48, 12, CLEAR).masonry(1, 10, 7, 37, brick=(7, 4), bulge=0.5).masonry(40, 10, 7, 37, brick=(7, 4), bulge=0.5)
    p.masonry(2, 8, 44, 8, WOOD, 3, (22, 4)).masonry(1, 3, 46, 6, RED, 3, (4, 3)).block(21, 9, 6, 7, STRAW, 3).text(23, 11, ".2 21 11", FIRE)
    return p.outline()


def crystal(colors, shards):
    p = Pic(32, 32)
    for x, lean, tall, half in shards:
        s, tip, neck = Pic(32, 32), (x + lean, 29 - tall), x + lean * 0.8
        s.poly(colors[2], x - half + 1, 29, neck - half, 33 - tall, *tip, neck + half, 33 - tall, x + half - 1, 29)
        s.poly(colors[3], x - half + 1, 29, neck - half, 33 - tall, *tip, neck + 1, 34 - tall, x, 29)
        s.poly(colors[4], neck - half, 33 - tall, *tip, neck, 34 - tall).line(colors[4], neck, 34 - tall, x, 26).line(colors[5], *tip, neck, 35 - tall)
        p.put(s.outline(0.7))
    return p.put(Pic(32, 32).ball(12, 29, 3.4, 2, STONE).ball(19, 29.5, 3.4, 1.6, STONE).outline())


def stalagmite(*cones):
    p = Pic(32, 32)
    for cx, tall, wide in cones:
        s = Pic(32, 32)
        for x, y in grid(32, tall):
            half = 0.8 + wide * (y / tall) ** 1.3 + 0.5 * noise(0, y, 2, cx)
            u = (x + 0.5 - cx) / half
            if abs(u) < 1 and y < tall - 2 * u * u:
                s.dot(x, 31 - tall + y, tone(ROCK, 3.7 - 1.4 * u - y / tall - 0.8 * ((y + round(u * u * 2)) % 5 == 0)))
        p.put(s.outline())
    return p


def heart(filled):
    p = Pic(16, 16).text(3, 4, ".33...33. 354333332 343333332 333333322 .3333322. ..33322.. ...322... ....2....", RED)
    for x, y in grid(16, 16):
        if p.at(x, y)[3] and x >= filled:
            p.dot(x, y, STONE[1])
    return p.outline()


def coin(rx):
    p = Pic(16, 16).oval(8, 8, rx, 4.6, STRAW[2]).ball(7.6, 7.7, max(rx - 0.6, 0.8), 4.1, STRAW, 4, 1.2)
    return (p.box(7, 6, 1, 4, STRAW[2]).box(8, 6, 1, 4, STRAW[5]) if rx > 3 else p).outline()


def ember(n):
    gem = Pic(16, 16).text(4, 6, "..4432.. .455432. 45554321 34543221 23432211 .233211. ..2211..", FIRE).outline(0.55)
    return Pic(16, 16).put(flame(14, 15, n / 4), 1, 0).put(gem).dot(6 + n % 2 * 2, 8 + n // 2, WHITE)


def slash(n):
    p, (start, end) = Pic(48, 48), ((-1.3, -0.1), (-1.3, 1), (-0.5, 1.3), (0.6, 1.35))[n]
    for x, y in grid(48, 48):
        share, r = (math.atan2(y - 23.5, x - 23.5) - start) / (end - start), 21 - math.hypot(x - 23.5, y - 23.5)
        if 0 < share < 1 and 0 < r < (5, 8, 5, 2.5)[n] * math.sin(math.pi * share**1.7):
            p.dot(x, y, WHITE if r < 2.5 else BLUE[5] if r < 5 else BLUE[4][:3] + (150,))
    return p


def soft(w, h, color, alpha):
    p = Pic(w, h)
    for x, y in grid(w, h):
        p.dot(x, y, color + (round(255 * alpha(max(0, 1 - math.hypot((x + 0.5) / w * 2 - 1, (y + 0.5) / h * 2 - 1)))),))
    return p


PHASES = [n / 6 for n in range(6)]
save("flame", [flame(8, 12, phase) for phase in PHASES], lit=False)
save("campfire", [campfire(phase) for phase in [None] + PHASES])
save("beacon", [beacon(phase) for phase in [None] + PHASES], lit=False)
save("gate", [gate(lift) for lift in (0, 9, 18, 27)], lit=False)
torch = Pic(16, 16).block(7, 8, 2, 7, WOOD).block(6, 6, 4, 3, STONE).outline()
sword = Pic(16, 16).line(STONE[4], 5, 10, 12, 3, width=3).line(WHITE, 5, 10, 13, 2).line(WOOD[3], 2, 13, 4, 11, width=2).line(STRAW[4], 3, 8, 7, 12).outline()
talk = Pic(16, 16).box(2, 3, 11, 6, WHITE).box(3, 2, 9, 8, WHITE).text(6, 10, "555 .5.", CREAM).outline().text(4, 5, "1..1..1 1..1..1", STONE)
pedestal = Pic(16, 16).masonry(4, 7, 8, 6, bulge=1).block(2, 12, 12, 3, STONE).block(1, 3, 14, 5, STONE, 4).oval(8, 5, 4, 1.4, STONE[1]).outline()
save("things", [*map(chest, range(3)), *map(lever, (-4, 0, 4)), torch, sword, *map(coin, (4.6, 3.4, 1.4, 3.2)), *map(ember, range(4)),
                *map(heart, (16, 8, 0)), talk, pedestal], 8)
CLUSTER, SPRIG = [(16, 1, 23, 4), (12, -6, 15, 3), (20, 6, 13, 3), (16, -1, 8, 2)], [(15, -2, 14, 3), (19, 4, 9, 2)]
save("rocks", [crystal(colors, shards) for shards in (CLUSTER, SPRIG) for colors in (TEAL, VIOLET, FIRE)]
     + [stalagmite((16, 27, 6)), stalagmite((14, 22, 5), (21, 13, 4), (9, 9, 3)), stalagmite((18, 13, 4), (12, 8, 3))], 3)
save("slash", [slash(n) for n in range(4)], lit=False)
soft(16, 8, INK[:3], lambda d: min(0.45, d * 1.2)).save("images/shadow.png")
soft(8, 8, (255, 255, 255), lambda d: min(1, d * 1.5) ** 2).save("images/spark.png")

# Every grey is equally common, so a rising threshold dissolves at a steady rate.
values = np.array([noise(x, y, 16, 1, 64) + 0.7 * noise(x, y, 8, 2, 64) + 0.4 * noise(x, y, 4, 3, 64) for x, y in grid(64, 64)])
Image.fromarray((values.argsort().argsort() // 16).astype("uint8").reshape(64, 64)).save(ASSETS / "images/noise.png", optimize=True)
Pic(8, 1).text(0, 0, "01234567", [INK, RED[0]] + FIRE).save("images/palette.png")
