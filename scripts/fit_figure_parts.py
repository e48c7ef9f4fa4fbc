"""Learn what a person's patches look like, and their parts, from pictures with no labels.

python -m scripts.fit_figure_parts MODELS FOLDER...

Patches in the middle of a detected person are set against those outside everyone. Use pictures on which
naming is not measured.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.cluster.vq import kmeans2

from tagger.media.facts import Box
from tagger.media.figures import appearance
from tagger.media.figures.appearance import COLUMNS, PARTS, ROWS, Parts, patches_of, unit
from tagger.media.figures.finder import FigureFinder
from tagger.media.formats import THUMBNAIL_SIDE

SOFTNESS = 0.7  # of the line between person and background


def surroundings(finder, image, box, everyone):
    """The patches around a person that lie in nobody's box."""
    left, top = max(0, box.left - 0.4 * box.width), max(0, box.top - 0.2 * box.height)
    wide = Box(left, top, min(1 - left, 1.8 * box.width), min(1 - top, 1.3 * box.height))
    wide = wide._replace(
        height=min(wide.height, appearance.TALLEST * wide.width * image.width / image.height)
    )
    down, across = (np.indices((ROWS, COLUMNS)).reshape(2, -1, 1) + 0.5) / np.reshape(
        [ROWS, COLUMNS], (2, 1, 1)
    )
    lefts, tops, widths, heights = np.array(list(everyone)).T
    x, y = wide.left + across * wide.width - lefts, wide.top + down * wide.height - tops
    is_inside = (x > 0) & (x < widths) & (y > 0) & (y < heights)
    return patches_of(finder.dino, image, wide, []).vectors[~is_inside.any(axis=1)]


def discriminant(inside, outside):
    spread = np.cov(inside.T) + np.cov(outside.T) + 0.5 * np.eye(inside.shape[1])
    weights = 2 * np.linalg.solve(spread, inside.mean(axis=0) - outside.mean(axis=0))
    return np.append(weights, -weights @ (inside.mean(axis=0) + outside.mean(axis=0)) / 2)


def principal_axes(values, seen, count):
    """Each part's mean and axes, from (figures, parts, values)."""
    mean = np.einsum("fp,fpv->pv", seen, values) / seen.sum(axis=0)[:, None]
    axes = np.linalg.svd(((values - mean) * seen[..., None]).swapaxes(0, 1), full_matrices=False)[2]
    return mean, axes[:, :count].swapaxes(1, 2)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("models", type=Path)
    parser.add_argument("folders", type=Path, nargs="+")
    args = parser.parse_args()
    finder, figures, outside = FigureFinder([args.models]), [], []
    for path in sorted(path for folder in args.folders for path in folder.rglob("*.jpg")):
        image = Image.open(path).convert("RGB")
        image.thumbnail((THUMBNAIL_SIDE,) * 2)
        everyone = finder.people(image)
        for box in [box for box, score in everyone.items() if score > 0.9 and box.height > 0.2][:8]:
            figures.append(patches_of(finder.dino, image, box, list(everyone)))
            outside.append(surroundings(finder, image, box, everyone))
    vectors, outside = np.concatenate([each.vectors for each in figures]), np.concatenate(outside)
    line = discriminant(vectors[np.concatenate([each.own for each in figures]) > 0.6], outside)
    line = discriminant(vectors[vectors @ line[:-1] + line[-1] > 0], outside)
    person = unit(vectors[vectors @ line[:-1] + line[-1] > 1])
    centres = unit(kmeans2(person - person.mean(axis=0), PARTS, iter=30, minit="++", seed=0)[0])
    parts = Parts(SOFTNESS * line, person.mean(axis=0), centres, *[np.empty(0)] * 3)
    patterns, colours, seen = map(np.array, zip(*map(parts.pooled, figures), strict=True))
    mean_pattern, pattern_axes = principal_axes(patterns, seen, appearance.PATTERN_LENGTH)
    mean_colour, colour_axes = principal_axes(colours, seen, appearance.COLOUR_LENGTH)
    parts = replace(
        parts,
        means=np.hstack([mean_pattern, mean_colour]),
        pattern_axes=pattern_axes,
        colour_axes=colour_axes,
    )
    np.savez_compressed(
        appearance.PARTS_FILE, **{name: array.astype(np.float16) for name, array in vars(parts).items()}
    )
    print(f"{len(figures)} figures")


if __name__ == "__main__":
    main()
