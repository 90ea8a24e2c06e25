"""Writes the three strips of sea floor in assets/images. Each joins up with itself from right to left."""

import math
import random
from pathlib import Path

IMAGES = Path(__file__).parent.parent / "assets" / "images"
WIDTH = 1000


def outline(level, roughness):
    """A height for each x. Whole numbers of waves make the two ends meet."""
    waves = [(count, random.uniform(0, math.tau)) for count in (2, 3, 7, 13, 29)]
    return lambda x: level + sum(
        roughness / count**0.8 * math.sin(x / WIDTH * math.tau * count + phase) for count, phase in waves
    )


def rock(top, height, paint):
    points = " ".join(f"{x},{top(x):.0f}" for x in range(-20, WIDTH + 21, 20))
    return f'<polygon points="-20,{height + 9} {points} {WIDTH + 20},{height + 9}" {paint}/>'


def kelp(x, y, color):
    sway, rise = random.choice((-9, 9)), random.randint(14, 28)
    return f'<path d="M{x} {y:.0f}q{sway} {-rise // 2} 0 {-rise}t0 {-rise}t0 {-rise}" stroke="{color}" stroke-width="5"/>'


def coral(x, y, color):
    def branch(x, y, angle, depth):
        to_x, to_y = x + math.cos(angle) * (5 + depth * 4), y + math.sin(angle) * (5 + depth * 4)
        forks = [branch(to_x, to_y, angle + side * random.uniform(0.3, 0.7), depth - 1) for side in (-1, 1) if depth]
        return f"M{x:.0f} {y:.0f}L{to_x:.0f} {to_y:.0f}" + "".join(forks)

    return f'<path d="{branch(x, y, -math.pi / 2, 3)}" stroke="{color}" stroke-width="3.5"/>'


def write(name, height, level, roughness, color, edge, plants):
    random.seed(name)
    top, shapes = outline(level, roughness), []
    for plant, tint, count in plants:
        shapes += [plant(x, top(x) + 8, tint) for x in random.sample(range(40, WIDTH - 40, 11), count)]
    shapes.append(rock(top, height, f'fill="{color}" stroke="{edge}" stroke-width="3"'))
    for depth in (28, 60):
        shapes.append(rock(outline(level + depth, roughness * 0.7), height, 'fill="#061233" opacity=".16"'))
    head = f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" fill="none" stroke-linecap="round">'
    (IMAGES / f"{name}.svg").write_text("\n  ".join([head, *shapes]) + "\n</svg>\n")


write("ridge_far", 320, 140, 75, "#154574", "#1b5585", [])
write("ridge_middle", 240, 135, 42, "#1c5078", "#2f7396", [(kelp, "#1f7f84", 26)])
write(
    "ridge_near", 170, 112, 20, "#3d5f8a", "#7fb0c8",
    [(kelp, "#3fc48f", 16), (coral, "#f0708a", 6), (coral, "#f5b05a", 4)],
)
