"""The nodes that compute on their operands give Cycles' values."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

import node_cases
import numpy as np
from beside_cycles import CyclesTest, by_tile, describe, needs_blender, showing, value_of
from studio import Item, SceneTest, node, parallel_camera, wall

# Each graph colours a tile of this many unit squares on a side, and a pixel sees one square.
TILE = 8
COLUMNS = 16

# What makes some graphs, and their tolerance, which is relative for values beyond 1.
Groups = dict[Callable[[], Iterable[Item]], float]
TEXTURES: Groups = {
    node_cases.white_noise: 2e-5,
    node_cases.noise: 3e-4,
    node_cases.voronoi: 1e-4,
    node_cases.patterns: 3e-4,
    node_cases.gabor: 3e-4,
}
# Blender's black body is a fit to Planck's law.
COLORS: Groups = {node_cases.colors: 2e-4, node_cases.ramps: 1e-4, node_cases.curves: 5e-4, node_cases.spectra: 2e-3}
MATHS: Groups = dict.fromkeys(
    [node_cases.scalar_math, node_cases.vector_math, node_cases.transforms, node_cases.conversions], 1e-4
)


def tiles(graphs: list[Item]) -> tuple[list[Item], int, int]:
    """The objects, and the picture's width and height."""
    width, height = COLUMNS * TILE, -(-len(graphs) // COLUMNS) * TILE
    objects = [parallel_camera(height)]
    for i, graph in enumerate(graphs):
        row, column = divmod(i, COLUMNS)
        at = ((column + 0.5) * TILE - width / 2, height / 2 - (row + 0.5) * TILE, 0.5)
        objects.append(wall(showing(graph), TILE, at))
    return objects, width, height


@needs_blender
class Computed(CyclesTest):
    def check(self, groups: Groups) -> None:
        cases = [(graph, tolerance) for make, tolerance in groups.items() for graph in make()]
        ours, theirs = self.both(*tiles([graph for graph, _ in cases]))
        errors = by_tile((abs(ours - theirs) / np.maximum(abs(theirs), 1)).max(axis=-1), TILE)
        self.assertTrue(by_tile(self.covered, TILE)[: len(cases)].mean() > 0.999)
        # Rounding may put a rare sample on the other side of an edge.
        misses = [(error > tolerance).sum() for (_, tolerance), error in zip(cases, errors, strict=False)]
        wrong = [
            f"{describe(graph)}: {count} values are off, by up to {error.max():.2g}"
            for (graph, _), error, count in zip(cases, errors, misses, strict=False)
            if count > 0
        ]
        self.assertTrue(max(misses) <= 1 and sum(misses) <= 5, "\n".join(wrong))

    def test_textures_land_in_the_same_place(self) -> None:
        self.check(TEXTURES)

    def test_colors_ramps_and_curves_agree(self) -> None:
        self.check(COLORS)

    def test_numbers_and_vectors_agree(self) -> None:
        self.check(MATHS)


def test_the_cases_hold_every_node_of_the_manual_with_every_choice() -> None:
    graphs = [graph for make in TEXTURES | COLORS | MATHS for graph in make()]
    page = (Path(__file__).parents[3] / "docs/reference/nodes.md").read_text().partition("## Blender's nodes")[2]
    rows = re.findall(r"^\| `(\w+)` \|.*\|.*\|(.*)\|$", page, re.MULTILINE)
    assert {name for name, _ in rows} == {graph["node"] for graph in graphs}
    for name, options in rows:
        for option, text in re.findall(r"`(\w+)`: ([\w, ]+\w)", options):
            choices = text.split(", ")
            used = {str(graph.get(option, choices[0])).lower() for graph in graphs if graph["node"] == name}
            assert used == set(choices) - {"blender_4"}, (name, option)


class Stored(SceneTest):
    def test_the_older_hash_gives_the_cells_of_blender_4(self) -> None:
        # From Cycles 4.5.18.
        expected = {
            ("2d", "position"): [0.2692, -1.12089, 0],
            ("2d", "color"): [0.34602, 0.39557, 0.33315],
            ("3d", "position"): [0.23805, -1.15282, 2.62676],
            ("3d", "color"): [0.19027, 0.23589, 0.13379],
            ("4d", "position"): [0.24511, -1.10498, 2.6384],
            ("4d", "color"): [0.22552, 0.79332, 0.01443],
        }
        voronoi = node("voronoi_texture", hash="blender_4", vector=[0.31, -1.23, 2.65], w=0.77)
        objects, width, height = tiles([voronoi | {"dimensions": d, "output": output} for d, output in expected])
        values = value_of(self.shoot(objects, (width, height), spp=1, bounces=0))
        self.assert_close(values[TILE // 2, TILE // 2 :: TILE][: len(expected)], list(expected.values()))
