"""Runs in a process of its own: `blender_meshes.py FILE` replaces the meshes in a JSON file with what Blender makes
of them. Each is a shape "polygons", with the properties of a Subdivision Surface modifier under "modifier"."""

import json
import sys
from pathlib import Path

import bpy


def make_mesh(shape):
    mesh = bpy.data.meshes.new("mesh")
    mesh.from_pydata(shape["positions"], [], shape["faces"], shade_flat=False)
    mesh.uv_layers.new().uv.foreach_set("vector", [number for u, v in shape["uvs"] for number in (u, 1 - v)])
    edges = {frozenset(edge.vertices): edge.index for edge in mesh.edges}
    for a, b, sharpness in shape.get("creases", []):
        mesh.edge_creases_ensure().data[edges[frozenset((a, b))]].value = (sharpness / 10) ** 0.5
    for vertex, sharpness in shape.get("sharp_vertices", []):
        mesh.vertex_creases_ensure().data[vertex].value = (sharpness / 10) ** 0.5
    return mesh


def subdivided(mesh, properties):
    holder = bpy.data.objects.new("holder", mesh)
    bpy.context.scene.collection.objects.link(holder)
    modifier = holder.modifiers.new("subdivision", "SUBSURF")
    # At its best quality, it is as near to the limit surface as floats are.
    for name, value in ({"quality": 10} | properties).items():
        setattr(modifier, name, value)
    return holder.evaluated_get(bpy.context.evaluated_depsgraph_get()).to_mesh()


def corners_of(shape):
    mesh = make_mesh(shape)
    if "modifier" in shape:
        mesh = subdivided(mesh, shape["modifier"])
    mesh.calc_tangents()
    return {
        "positions": [list(mesh.vertices[loop.vertex_index].co) for loop in mesh.loops],
        "normals": [list(loop.normal) for loop in mesh.loops],
        "tangents": [[*loop.tangent, loop.bitangent_sign] for loop in mesh.loops],
        "uvs": [[each.vector.x, 1 - each.vector.y] for each in mesh.uv_layers[0].uv],
    }


file = Path(sys.argv[1])
file.write_text(json.dumps([corners_of(shape) for shape in json.loads(file.read_text())]))
