"""Drawing a sample photo. Everyone wears their name, so that a visitor can tell whom to tag."""

import random
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, ImageOps

from tagger.library.demo.camera import exif_for
from tagger.library.demo.story import Character, Shot
from tagger.media.facts import Box

WIDTH, HEIGHT = 2400, 1600  # halved on saving, which smooths the edges
HORIZON = 1080

Colours = tuple[str, str, str, str]  # sky above, sky below, ground, things
SCENERIES: dict[str, Colours] = {
    "city": ("#78b4e8", "#fde6c8", "#b9aa9a", "#d9a583"),
    "party": ("#4b3a78", "#c8709a", "#59406b", "#ffd166"),
    "room": ("#dfe8ec", "#c6d6dd", "#a98c6d", "#8fc1e3"),
    "mountains": ("#4f9be0", "#dff0fb", "#74a65b", "#7c8ea6"),
    "beach": ("#45aee8", "#d6f3fb", "#f0dba8", "#2493c4"),
    "park": ("#8ccbf2", "#eef8e6", "#7fbb5f", "#4c9450"),
}


def draw(shot: Shot, path: Path) -> dict[str, Box]:
    """Write the photo, and return where each person's face is."""
    chance = random.Random(shot.number)
    above, below, ground, things = SCENERIES[shot.occasion.scenery]
    sky = ImageOps.colorize(Image.linear_gradient("L"), above, below)
    image = sky.resize((WIDTH, HEIGHT), Image.Resampling.NEAREST)
    pen = ImageDraw.Draw(image)
    _draw_scenery(pen, shot.occasion.scenery, things, chance)
    pen.rectangle((0, HORIZON, WIDTH, HEIGHT), ground)
    faces = {}
    for place, character in enumerate(shot.cast, 1):
        x = WIDTH * (place - 0.3) / (len(shot.cast) + 0.4) + chance.randint(-50, 50)
        y, radius = chance.randint(680, 820), chance.randint(140, 165)
        _draw_person(pen, character, x, y, radius)
        faces[character.name] = Box(
            (x - radius) / WIDTH, (y - radius) / HEIGHT, 2 * radius / WIDTH, 2 * radius / HEIGHT
        )
    pen.rounded_rectangle((40, 40, 560, 130), 45, "#22242b")
    pen.text((300, 85), "Generated sample", "white", ImageFont.load_default(52), "mm")
    path.parent.mkdir(parents=True, exist_ok=True)
    image.reduce(2).save(path, quality=88, exif=exif_for(shot.taken, shot.lat, shot.lon))
    return faces


def _draw_scenery(pen: ImageDraw.ImageDraw, scenery: str, colour: str, chance: random.Random) -> None:
    if scenery == "beach":
        pen.circle((chance.randint(900, 2200), 260), 120, "#fff3b0")
        pen.rectangle((0, HORIZON - 230, WIDTH, HORIZON), colour)
    for x in range(chance.randint(-200, 0), WIDTH + 200, 380):
        top = chance.randint(280, 640)
        if scenery == "mountains":
            pen.polygon([(x - 480, HORIZON), (x, top), (x + 480, HORIZON)], colour)
            spread = 480 * 130 / (HORIZON - top)
            pen.polygon([(x - spread, top + 130), (x, top), (x + spread, top + 130)], "white")
        elif scenery == "city":
            pen.rectangle((x, top, x + 330, HORIZON), colour)
            for y in range(top + 60, HORIZON - 90, 150):
                for left in (x + 55, x + 195):
                    pen.rounded_rectangle((left, y, left + 80, y + 95), 14, "#fdf1dc")
        elif scenery == "park":
            pen.rectangle((x - 22, top + 200, x + 22, HORIZON), "#7a5a3c")
            pen.circle((x, top + 120), 190, colour)
        elif scenery == "party":
            pen.line((x, top - 100, x + 20, HORIZON), "#e8d9f0", 4)
            pen.ellipse((x - 80, top - 260, x + 80, top - 60), chance.choice([colour, "#6fd6c4", "#ff8fa3"]))
        elif scenery == "room":
            pen.rounded_rectangle((x, 260, x + 300, 820), 16, colour, "white", 18)


def _draw_person(pen: ImageDraw.ImageDraw, who: Character, x: float, y: float, r: float) -> None:
    if who.has_long_hair:
        pen.rounded_rectangle((x - 1.15 * r, y - 1.1 * r, x + 1.15 * r, y + 1.6 * r), r, who.hair)
    pen.rounded_rectangle((x - 1.4 * r, y + 1.15 * r, x + 1.4 * r, HEIGHT + r), 0.9 * r, who.shirt)
    pen.rounded_rectangle((x - 0.3 * r, y, x + 0.3 * r, y + 1.45 * r), 0.3 * r, who.skin)
    pen.circle((x, y), r, who.skin)
    pen.chord((x - 1.06 * r, y - 1.12 * r, x + 1.06 * r, y + 0.7 * r), 192, 348, who.hair)
    for side in (-1, 1):
        pen.circle((x + side * 0.36 * r, y), 0.085 * r, "#2a2020")
    pen.arc((x - 0.42 * r, y + 0.05 * r, x + 0.42 * r, y + 0.62 * r), 25, 155, "#8a3b32", round(0.07 * r))
    pen.text((x, y + 2.4 * r), who.name, "white", ImageFont.load_default(round(0.62 * r)), "mm")
