"""The palette and the drawing tools that the other scripts share. They need NumPy and Pillow."""

import math
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

ASSETS = Path(__file__).resolve().parent.parent / "assets"


def ramp(text):
    return [tuple(bytes.fromhex(word)) + (255,) for word in text.split()]


# Each ramp runs from dark and cool to light and warm.
INK, WHITE = ramp("1d1628 fff8e6")
GRASS = ramp("1f3d3b 2d5a44 3f7549 4f884c 659c51 8cb85c c2d677")
PINE = ramp("172a35 1c3f42 255a4e 357758 559662 86b874")
AMBER = ramp("4a2336 7d3238 b34d35 dc7a38 f2a94a fbd678")
DIRT = ramp("4a3438 70503f 957050 ae8a5e c4a270 dbc08c")
WOOD = ramp("33212e 523134 764836 9a6540 bf8a54 dfb578")
STONE = ramp("2b2840 45425c 625f78 838195 a6a4ae cdc9c4")
ROCK = ramp("2c2335 483a4b 655260 866e72 a88f86 cbb49e")
WATER = ramp("1f3560 264d7c 2f6a96 418cac 6cb6c4 c4ece4")
RED = ramp("401d35 6e2639 a1353e cc5246 e87e5c f7b184")
BLUE = ramp("21234a 2e3a6b 3e5690 5578b0 7ba1cc b2d2e6")
VIOLET = ramp("2c1d48 4a2c70 70429a 9c63c0 c896e0 f0d4fa")
TEAL = ramp("16384a 1a5e68 238c84 3fbc9c 86e4bc dcffe8")
STRAW = ramp("553a35 80582f ad7f38 d0a548 e9ca68 f8e89c")
CREAM = ramp("6c566a 9c8484 c6ae9a e4d0b0 f5e8c8 fff8e6")
SKIN = ramp("6e3c3c a35f4c d68d68 f2b78a fcd8ae fff0d4")
FIRE = ramp("7a1f33 c8352e f26b2a ffa836 ffdc62 fffbd0")
SHADOW, CLEAR = (22, 20, 48, 84), (0, 0, 0, 0)


def rand(*keys):
    """A repeatable number from 0 to 1 for these keys."""
    value = 2166136261
    for key in keys:
        value = (value ^ int(key) & 0xFFFFFFFF) * 0x9E3779B1 & 0xFFFFFFFF
        value = (value ^ value >> 15) * 0x85EBCA6B & 0xFFFFFFFF
        value ^= value >> 13
    return value / 2**32


def noise(x, y, size, seed=0, period=4096):
    """Smooth noise from -1 to 1, with features `size` pixels apart, that repeats every `period` pixels."""
    (i, u), (j, v), n = divmod(x / size, 1), divmod(y / size, 1), period // size
    u, v = u * u * (3 - 2 * u), v * v * (3 - 2 * v)
    a, b, c, d = (rand((i + p) % n, (j + q) % n, seed) for q in (0, 1) for p in (0, 1))
    return 2 * ((a + (b - a) * u) * (1 - v) + (c + (d - c) * u) * v) - 1


def cells(x, y, w, h, columns, rows, seed=0):
    """Repeating stones of about w by h: the distance to a joint, the offset in the stone, and its random number."""
    found = []
    for j in range(int(y // h) - 1, int(y // h) + 2):
        for i in range(int(x // w) - 2, int(x // w) + 2):
            key = (i % columns, j % rows, seed)
            dx = (x + 0.5) / w - i - 0.5 * (j % rows % 2) - 0.2 - 0.6 * rand(*key)
            dy = (y + 0.5) / h - j - 0.2 - 0.6 * rand(*key, 1)
            found.append((math.hypot(dx, dy), dx, dy, rand(*key, 2)))
    first, second = sorted(found)[:2]
    return ((second[0] - first[0]) * min(w, h), *first[1:])


def tone(colors, level):
    return colors[max(0, min(len(colors) - 1, math.floor(level + 0.5)))]


def mix(a, b, share):
    return tuple(round(p + (q - p) * share) for p, q in zip(a, b))


def grid(w, h):
    return ((x, y) for y in range(h) for x in range(w))


class Pic:
    """A picture whose drawing methods can be chained. The light comes from the upper left."""

    def __init__(self, w, h):
        self.w, self.h, self.image = w, h, Image.new("RGBA", (w, h))
        self.pen, self.pixels = ImageDraw.Draw(self.image), self.image.load()

    def at(self, x, y):
        return self.pixels[x, y] if 0 <= x < self.w and 0 <= y < self.h else CLEAR

    def dot(self, x, y, color):
        if 0 <= x < self.w and 0 <= y < self.h:
            self.pixels[int(x), int(y)] = color
        return self

    def box(self, x, y, w, h, color):
        self.pen.rectangle((x, y, x + w - 1, y + h - 1), color)
        return self

    def line(self, color, *points, width=1):
        self.pen.line([round(p) for p in points], color, width)
        return self

    def poly(self, color, *points):
        self.pen.polygon([round(p) for p in points], color)
        return self

    def oval(self, cx, cy, rx, ry, color):
        return self.ball(cx, cy, rx, ry, [color])

    def block(self, x, y, w, h, colors, level=3):
        """A box with bevelled edges."""
        self.box(x, y, w, h, tone(colors, level)).box(x + w - 1, y, 1, h, tone(colors, level - 1))
        return self.box(x, y + h - 1, w, 1, tone(colors, level - 1)).box(x, y, max(w - 1, 1), 1, tone(colors, level + 1))

    def ball(self, cx, cy, rx, ry, colors, level=2.6, depth=1.7, rough=0):
        for y in range(int(cy - ry - 1), int(cy + ry + 2)):
            for x in range(int(cx - rx - 1), int(cx + rx + 2)):
                u, v = (x + 0.5 - cx) / rx, (y + 0.5 - cy) / ry
                grain = rough and rough * noise(x, y, 2, cx)
                if u * u + v * v <= 1 + grain * 0.4:
                    light = -0.45 * u - 0.75 * v + 0.6 * math.sqrt(max(0, 1 - u * u - v * v)) - 0.3
                    self.dot(x, y, tone(colors, level + depth * light + grain))
        return self

    def masonry(self, x, y, w, h, colors=STONE, level=3, brick=(6, 4), bulge=0):
        for i, j in grid(w, h):
            row, v = divmod(j, brick[1])
            column, u = divmod(i + row % 2 * brick[0] // 2, brick[0])
            shade = level + rand(column, row, y) * 1.1 - 0.6 + 0.7 * (v == 0) - bulge * (abs(i / w - 0.3) * 3 - 0.8)
            self.dot(x + i, y + j, tone(colors, shade - 1.5 * (v == brick[1] - 1 or u == brick[0] - 1)))
        return self

    def text(self, x, y, rows, key):
        """Pixels from rows of letters, which are separated by spaces."""
        for j, row in enumerate(rows.split()):
            for i, letter in enumerate(row):
                if letter != ".":
                    self.dot(x + i, y + j, key[letter] if isinstance(key, dict) else key[int(letter)])
        return self

    def put(self, other, x=0, y=0):
        self.image.alpha_composite(other.image, (int(x), int(y)))
        return self

    def cut(self, x, y, w, h):
        return Pic(w, h).put(self, -x, -y)

    def outline(self, strength=0.78):
        old = self.cut(0, 0, self.w, self.h)
        for x, y in grid(self.w, self.h):
            if old.at(x, y)[3] < 255:
                near = [c for c in (old.at(x, y + 1), old.at(x + 1, y), old.at(x - 1, y), old.at(x, y - 1)) if c[3] == 255]
                if near:
                    self.dot(x, y, mix(near[0], INK, strength))
        return self

    def grounded(self, rx, ry=3):
        """Outlined, and standing on a shadow."""
        return Pic(self.w, self.h).oval(self.w / 2, self.h - ry, rx, ry, SHADOW).put(self.outline())

    def normals(self):
        """Normals for a sprite: its outline inflated, with lighter colours raised."""
        data = np.asarray(self.image, float) / 255
        height, layer = 0, np.pad(data[..., 3], 4)
        for _ in range(4):
            layer = sum(np.roll(layer, s, a) for s in (-1, 0, 1) for a in (0, 1)) / 6
            height = height + layer[4:-4, 4:-4] * 1.3
        result = normal_map(height + data[..., :3].mean(2) * data[..., 3] * 1.4)
        for x, y in grid(self.w, self.h):
            if not self.at(x, y)[3]:
                result.dot(x, y, (128, 128, 255, 255))
        return result

    def save(self, name):
        """As an indexed PNG if it has few enough colours."""
        image = self.image
        colors, indices = np.unique(np.asarray(image).reshape(-1, 4), axis=0, return_inverse=True)
        if len(colors) <= 256:
            image = Image.frombytes("P", image.size, indices.astype("uint8").tobytes())
            image.putpalette(colors.tobytes(), "RGBA")
        image.save(ASSETS / name, optimize=True)


def normal_map(height):
    """Red points right and green points up."""
    down, right = np.gradient(height)
    vectors = np.dstack([-right, down, np.ones_like(height)])
    vectors /= np.linalg.norm(vectors, axis=2, keepdims=True)
    vectors[..., :2] = np.round(vectors[..., :2] * 8) / 8  # Coarse steps suit pixel art, and fit a palette.
    vectors[..., 2] = np.sqrt(np.maximum(0.02, 1 - (vectors[..., :2] ** 2).sum(2)))
    result = Pic(height.shape[1], height.shape[0])
    result.image.paste(Image.fromarray(np.clip(128 + np.round(vectors * 128), 0, 255).astype("uint8")))
    return result


def sheet(frames, columns):
    w, h = frames[0].w, frames[0].h
    result = Pic(w * columns, h * math.ceil(len(frames) / columns))
    for index, frame in enumerate(frames):
        result.put(frame, index % columns * w, index // columns * h)
    return result
