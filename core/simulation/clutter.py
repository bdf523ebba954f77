"""Simulated marks that are not handwriting. Each is a layer: 0 is bare paper, and 1 is black."""

import string
from pathlib import Path

import cv2
import numpy as np
from PIL import Image as Picture
from PIL import ImageDraw, ImageFont

from core.arrays import Floats, Image
from core.simulation.pages import cloud

Shape = tuple[int, int]  # rows, columns
ARABIC_LETTERS = "ااابتتثجحخددذررزسشصضطعغفقكلللممننهوويي"
ENGLISH_LETTERS = "eeeeeetttttaaaaooooiiiinnnnssshhhrrrddllccuummwffggyppbvkjxqz"
TYPE_SIZE = 48  # pixels to the em, in typeset text


def log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    """A value whose logarithm is uniform."""
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def _word(arabic: bool, capitals: bool, rng: np.random.Generator) -> str:
    if rng.random() < 0.08:
        return "".join(rng.choice(list(string.digits + "/-."), rng.integers(1, 8)))
    word = "".join(rng.choice(list(ARABIC_LETTERS if arabic else ENGLISH_LETTERS), 9))
    word = word[: rng.integers(2, 10)] + rng.choice(["", ",", ".", ":"], p=[0.88, 0.05, 0.05, 0.02])
    return word.upper() if capitals else word.capitalize() if rng.random() < 0.15 else word


def typeset(
    font_file: Path, shape: Shape, rng: np.random.Generator, capitals: bool = False
) -> Image:
    """Lines of made-up words, as 0 to 255. A font with "arabic" in its name sets Arabic."""
    font, arabic = ImageFont.truetype(font_file, TYPE_SIZE), "arabic" in font_file.name.lower()
    page = Picture.new("L", shape[::-1])
    for y in np.arange(0, shape[0] - 1.3 * TYPE_SIZE, TYPE_SIZE * rng.uniform(1.1, 1.9)):
        line = " ".join(_word(arabic, capitals, rng) for _ in range(shape[1] // TYPE_SIZE))
        ImageDraw.Draw(page).text((0, y), line, 255, font)
    return np.asarray(page)


def excerpt(text: Image, rng: np.random.Generator) -> Image:
    """A few of the words, where they stood: labels, a heading, or the corner of a paragraph."""
    words = cv2.dilate((text > 0).view(np.uint8), np.ones((5, TYPE_SIZE // 5), np.uint8))
    _, labels, _, middles = cv2.connectedComponentsWithStats(words)
    centre = middles[rng.integers(len(middles))]
    if rng.random() < 0.45:
        return text * ((rng.random(len(middles)) < 0.07) | (middles == centre).all(axis=1))[labels]
    reach = TYPE_SIZE * np.array([log_uniform(rng, 1.5, 12), log_uniform(rng, 0.5, 4)])
    kept = (np.abs(middles - centre) < reach).all(axis=1) | (rng.random(len(middles)) < 0.05)
    return text * kept[labels]


def stamp(capitals: Image, rng: np.random.Generator) -> Image:
    """A line or two of typeset capitals in a frame or a ring, as 0 to 255."""
    inked = np.flatnonzero(np.diff(capitals.any(axis=1).astype(int), append=0) < 0)
    bottom = inked[min(len(inked) - 1, int(rng.integers(3)))] + 2 if len(inked) else TYPE_SIZE
    left = rng.integers(capitals.shape[1] // 2)
    face = capitals[:bottom, left : left + rng.integers(120, 330)]
    is_round, width = rng.random() < 0.35, int(rng.integers(2, 7))
    face = np.pad(face, 70 if is_round else 22)
    rows, columns = face.shape
    for inset in (5, 14)[: rng.integers(1, 3)]:
        if is_round:
            radii = columns // 2 - inset, rows // 2 - inset
            cv2.ellipse(face, (columns // 2, rows // 2), radii, 0, 0, 360, 255, width, cv2.LINE_AA)
        else:
            cv2.rectangle(face, (inset, inset), (columns - inset, rows - inset), 255, width)
    return face


def drawn(lines: list[Floats], shape: Shape, width: float) -> Floats:
    """Polylines of (n, 2) pixel positions, `width` pixels wide."""
    canvas = np.zeros((2 * shape[0], 2 * shape[1]), np.uint8)
    fixed = [np.rint(32 * line).astype(np.int32) for line in lines]
    cv2.polylines(canvas, fixed, False, 255, max(1, round(2 * width - 1)), cv2.LINE_AA, 4)
    return cv2.resize(canvas, shape[::-1], interpolation=cv2.INTER_AREA) / np.float32(255)


def _across(shape: Shape, offsets: Floats, degrees: float, bow: float) -> list[Floats]:
    """Parallel lines that span the layer, at these distances from its middle."""
    along = np.linspace(-0.6, 0.6, 13) * max(shape)
    turn, middle = np.exp(1j * np.radians(degrees)), (shape[1] + 1j * shape[0]) / 2
    lines = (along + 1j * (offsets[:, None] + bow * along**2 / max(shape))) * turn + middle
    return list(np.stack([lines.real, lines.imag], axis=-1))


def rules(shape: Shape, height: float, rng: np.random.Generator) -> Floats:
    """Ruled or squared paper, a table or a form's boxes, for writing `height` pixels high."""
    tilt, bow = rng.normal(0, rng.choice([0.5, 4])), rng.normal(0, 0.06) * (rng.random() < 0.3)
    kind, reach = rng.choice(["ruled", "squared", "table", "boxes"]), max(shape)
    pitch = height * (rng.uniform(1.2, 2.4) if kind == "squared" else rng.uniform(1.6, 4))
    even = np.arange(-reach, reach, pitch) + rng.uniform(0, pitch)
    if kind == "boxes":
        corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]])
        size = np.array([rng.choice([0.8, rng.uniform(2, 9)]), 0.85]) * pitch
        lefts = rng.uniform(-pitch, shape[1] / 2) + np.arange(rng.integers(1, 9)) * 1.1 * size[0]
        lines = [corners * size + (x, y) for x in lefts for y in even if rng.random() < 0.7]
        lines = [box + box[:, ::-1] * (-1, 1) * np.radians(tilt) for box in lines]
    else:
        down = even if kind == "squared" else rng.uniform(-0.5, 0.5, rng.integers(5)) * reach
        level = even[rng.random(len(even)) < (0.5 if kind == "table" else 1)]
        lines = _across(shape, level, tilt, bow) + _across(shape, down, tilt + 90, bow / 2)
    layer = drawn(lines, shape, log_uniform(rng, 0.6, max(1.5, height / 9)))
    if rng.random() < 0.15:  # dashed or dotted
        x, y = np.arange(shape[1]), np.arange(shape[0])[:, None]
        layer *= np.sin((x + y) * rng.uniform(0.4, 1.3)) > rng.uniform(-0.5, 0.4)
    return layer


def scribble(shape: Shape, height: float, rng: np.random.Generator) -> list[Floats]:
    """Rows of aimless pen movement: wandering, coiling or zigzagging. See `drawn`."""
    kind, lines = rng.choice(3, p=[0.7, 0.15, 0.15]), []
    smoothing, advance = log_uniform(rng, 0.3, 3), log_uniform(rng, 0.015, 0.12)
    pull = smoothing + log_uniform(rng, 2, 20)  # steps over which it is drawn back to its row
    for y in np.arange(rng.uniform(0, height), shape[0], height * rng.uniform(1.7, 3.2)):
        x = -rng.uniform(0, 3) * height
        while x < shape[1]:
            count = int(rng.integers(25, 140))
            noise = cv2.GaussianBlur(rng.normal(size=(count, 2)), (1, 0), 0, sigmaY=smoothing)
            if kind == 0:
                walk = noise.cumsum(axis=0)
                xy = walk - cv2.GaussianBlur(walk, (1, 0), 0, sigmaY=pull)
                xy *= rng.uniform(0.22, 0.45, 2) / xy.std(axis=0)
            else:
                phase = np.cumsum(rng.uniform(0.5, 1.1, count))
                xy = 0.5 * np.column_stack([np.cos(phase) * (kind == 1), np.sin(phase)])
                xy += 0.25 * noise
            xy[:, 0] += advance * np.arange(count) * (1 if kind == 0 else 0.5)
            lines.append(xy * height + (x, y))
            x = lines[-1][:, 0].max() + height * rng.uniform(0.5, 1.5)
    return lines


def dirt(shape: Shape, rng: np.random.Generator) -> Image:
    """Specks, toner noise, punch holes, a wire binding, halftone or solid shapes."""
    layer, kind = np.zeros(shape, np.float32), rng.integers(5)
    x, y = (int(rng.integers(side)) for side in shape[::-1])
    if kind == 0:
        patchy = cloud(shape, rng.uniform(1.2, 3.5), rng) + 0.5 * cloud(shape, 70, rng)
        layer = np.clip(3 * (patchy - rng.uniform(1.5, 2.8)), 0, 1)
    elif kind == 1:
        cv2.circle(layer, (x, y), int(rng.integers(6, 30)), 1, int(rng.choice([-1, -1, 2])))
    elif kind == 2:
        pitch, tilt = int(rng.integers(16, 50)), rng.uniform(-25, 25)
        loop = int(pitch * rng.uniform(0.5, 1.3)), int(pitch * rng.uniform(0.1, 0.3))
        for row in range(y % pitch, shape[0], pitch):
            cv2.ellipse(layer, (x, row), loop, tilt, 0, 300, 0.8, 1 + pitch // 16)
            cv2.circle(layer, (x + loop[0], row), pitch // 5, 1, -1)
    elif kind == 3:
        across, down = np.arange(shape[1]), np.arange(shape[0])[:, None]
        screen = rng.uniform(0.5, 1.4)
        dots = np.sin(screen * (across + down)) * np.sin(screen * (across - down))
        patch = np.s_[y // 2 : y + 40, x // 2 : x + 90]
        layer[patch] = (dots + cloud(shape, 25, rng) / 3 > rng.uniform(0.2, 0.9))[patch]
    else:
        for _ in range(rng.integers(1, 5)):
            corners = rng.normal((x, y), rng.uniform(8, 35), (rng.integers(3, 6), 2))
            cv2.fillPoly(layer, [cv2.convexHull(corners.astype(np.int32))], rng.uniform(0.5, 1))
    return cv2.GaussianBlur(layer, (0, 0), 0.6)


def beyond_the_sheet(shape: Shape, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Where the sheet has ended, from 0 to 1, and what lies there: a table or more leaves."""
    x, y = np.arange(shape[1]) - shape[1] / 2, np.arange(shape[0])[:, None] - shape[0] / 2
    angle = rng.integers(4) * np.pi / 2 + rng.normal(0, 0.1)
    outward = x * np.cos(angle) + y * np.sin(angle) - rng.uniform(-0.3, 0.4) * min(shape)
    outward = (outward + rng.uniform(0, 2) * cloud(shape, rng.choice([6, 90]), rng)).astype("f4")
    side, stretch = int(1.5 * max(shape)), log_uniform(rng, 1, 40)
    grain = cloud((side, int(side / stretch) + 2), log_uniform(rng, 1.5, 9), rng)
    degrees = -np.degrees(angle) + 90 if rng.random() < 0.6 else rng.uniform(0, 180)
    turn: Image = cv2.getRotationMatrix2D((side / 2, side / 2), degrees, 1)
    turn[:, 2] -= (side - shape[1]) / 2, (side - shape[0]) / 2
    grain = cv2.warpAffine(cv2.resize(grain, (side, side)), turn, shape[::-1])
    tone = rng.uniform(0.05, 0.9)
    surface = tone + (1 - tone) * log_uniform(rng, 0.04, 0.35) * (grain + cloud(shape, 30, rng) / 2)
    surface += rng.uniform(0, 0.6) * np.exp(-np.abs(outward) / rng.uniform(1.5, 9))
    return np.clip(outward / rng.uniform(0.7, 4), 0, 1), np.clip(surface, 0, 1)


def shading(shape: Shape, rng: np.random.Generator) -> Floats:
    """Uneven light and the paper's grain, with folds or the shadow of a gutter at times."""
    layer = rng.uniform(0, 0.1) * (1 + cloud(shape, rng.uniform(40, 250), rng))
    layer += log_uniform(rng, 0.003, 0.05) * (1 + cloud(shape, log_uniform(rng, 1, 6), rng))
    for _ in range(rng.choice(3, p=[0.6, 0.3, 0.1])):
        degrees = rng.choice([0, 90, rng.uniform(0, 180)]) + rng.normal(0, 2)
        line = _across(shape, rng.uniform(-0.4, 0.4, 1) * max(shape), degrees, rng.normal(0, 0.1))
        fold = cv2.GaussianBlur(drawn(line, shape, 2), (0, 0), log_uniform(rng, 0.7, 8))
        layer += (
            fold / max(fold.max(), 0.01) * rng.uniform(0.05, 0.5) * (1 + cloud(shape, 40, rng) / 4)
        )
    return np.clip(layer, 0, 0.9)
