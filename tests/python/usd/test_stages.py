"""Composition, variants, packages, confinement and broken stages."""

import json
import os
import sys
import zipfile

import numpy as np
import OpenImageIO as oiio
import pytest
from built import FOLDERS, command_line, run
from numpy.testing import assert_allclose
from stages import METRES, SQUARE, angara, bounds, load, materials, placed, prim, shown, write

# isort: split
from pxr import Sdf, UsdUtils

ASSET = METRES + 'defaultPrim = "toy"'
TOY = prim(
    "Xform",
    "toy",
    'variantSet "size" = {\n"small" {\ndef Cube "body" {\ndouble size = 1\n'
    '}\n}\n"large" {\ndef Cube "body" {\ndouble size = 4\n}\n}\n}',
    meta='variants = {\nstring size = "small"\n}\nprepend variantSets = "size"',
)


def textured(file):
    return prim(
        "Material",
        "paint",
        "token outputs:surface.connect = </paint/preview.outputs:surface>",
        prim(
            "Shader",
            "preview",
            'uniform token info:id = "UsdPreviewSurface"\ntoken outputs:surface',
            "color3f inputs:diffuseColor.connect = </paint/image.outputs:rgb>",
        ),
        prim(
            "Shader",
            "image",
            f'uniform token info:id = "UsdUVTexture"\nasset inputs:file = @{file}@\nfloat3 outputs:rgb',
        ),
    ) + prim("Mesh", "poster", SQUARE, "rel material:binding = </paint>")


def save_image(file):
    assert oiio.ImageBuf(np.zeros((2, 3, 3), np.uint8)).write(str(file))


def refusal(file, **options):
    with pytest.raises(angara.InputError) as caught:
        angara.Scene.load(file, **options)
    assert file.name in str(caught.value)
    return str(caught.value)


def test_a_stage_is_composed_and_shows_only_what_is_meant_to_be_rendered(tmp_path):
    write(tmp_path / "Parts/toy.usda", TOY, ASSET)
    write(tmp_path / "lower.usda", prim("Cube", "sublayered", placed(translate=(0, 0, 100))))
    prims = [
        prim("Xform", "referenced", meta="references = @Parts/toy.usda@"),
        prim("Xform", "loaded", meta=r"payload = @parts\TOY.usda@"),
        prim("Xform", "lost", meta="references = @gone.usda@"),
        prim("Xform", "hidden", 'token visibility = "invisible"', prim("Cube", "cube")),
        prim("Cube", "inactive", meta="active = false"),
        *(
            prim("Scope", each, f'uniform token purpose = "{each}"', prim("Cube", "cube"))
            for each in ("render", "proxy", "guide")
        ),
        prim(
            "Xform",
            "far",
            placed(translate=(900, 0, 0)),
            prim("Cube", "reset", 'uniform token[] xformOpOrder = ["!resetXformStack!"]'),
        ),
    ]
    file = write(tmp_path / "shot.usda", "\n".join(prims), 'upAxis = "Z"\nsubLayers = [@lower.usda@]')
    scene, warnings = load(file, up="x")
    assert shown(scene) == ["/loaded/body", "/referenced/body", "/render/cube", "/reset", "/sublayered"]
    # USD's unit is the centimetre, unless the root layer names another.
    assert_allclose(bounds(scene), [(-0.01, -0.01, -0.01), (0.01, 1.01, 0.01)], rtol=1e-6)
    assert '/lost: "gone.usda" is missing' in warnings
    assert "states its up axis" in warnings
    assert {each.name for each in scene.source_files} == {"shot.usda", "lower.usda", "toy.usda"}


def test_variants_are_selected_by_set_or_by_prim_also_within_instances(tmp_path):
    write(tmp_path / "toy.usda", TOY, ASSET)
    box = 'class "box" {\n' + prim("Xform", "toy", meta="references = @toy.usda@") + "}\n"
    crate = prim("Xform", "crate", placed(translate=(10, 0, 0)), meta="instanceable = true\nreferences = </box>")
    write(tmp_path / "shelf.usda", box + crate + prim("Xform", "loose", meta="references = @toy.usda@"))
    info = json.loads(
        command_line(tmp_path, "info shelf.usda --json --variant size=large --variant /loose:size=small").stdout
    )
    assert info["variants"] == ["size=large", "size=small"]
    assert_allclose([info["bounds"]["min"][0], info["bounds"]["max"][0]], (-0.5, 12))


def test_an_unknown_variant_is_refused_with_those_that_exist(tmp_path):
    file = write(tmp_path / "toy.usda", TOY, ASSET)
    assert 'has no variant "huge"; it has "large", "small"' in refusal(file, variants={"size": "huge"})
    assert 'no variant set "colour"; the scene has size=large, size=small' in refusal(file, variants={"colour": "red"})


def test_the_name_of_a_set_of_materials_may_still_hold_an_equals_sign(tmp_path):
    scene = angara.Scene()
    scene.add_variant("gloss=high")
    scene.add_mesh("box", angara.Mesh.box())
    scene.save(tmp_path / "box.angara")
    command_line(tmp_path, "render box.angara --variant gloss=high --size 4x4 --spp 1 -o {variant}.png")
    assert len(list(tmp_path.glob("gloss?high.png"))) == 1


def test_a_scene_file_places_a_stage_in_several_variants(tmp_path):
    write(tmp_path / "toy.usda", TOY, ASSET)
    objects = [
        {"model": "toy.usda"},
        {"model": "toy.usda", "position": [10, 0, 0], "import": {"variants": {"size": "large"}}},
    ]
    (tmp_path / "scene.json").write_text(json.dumps({"version": 1, "objects": objects}))
    assert_allclose(bounds(load(tmp_path / "scene.json")[0])[:, 0], (-0.5, 12))


def test_a_package_brings_its_layers_and_textures_and_always_packs_to_the_same_bytes(tmp_path):
    save_image(tmp_path / "poster.png")
    write(tmp_path / "toy.usda", TOY, ASSET)
    root = write(
        tmp_path / "root.usda", textured("./poster.png") + prim("Xform", "toy", meta="references = @./toy.usda@")
    )
    (tmp_path / "sent").mkdir()
    assert UsdUtils.CreateNewUsdzPackage(str(root), str(tmp_path / "sent/gift.usdz"))
    for name in ("a", "b"):
        angara.pack(tmp_path / "sent/gift.usdz", tmp_path / f"{name}.angara", confine=tmp_path / "sent", strict=True)
    assert (tmp_path / "a.angara").read_bytes() == (tmp_path / "b.angara").read_bytes()
    scene, _ = load(tmp_path / "a.angara")
    assert shown(scene) == ["/poster", "/toy/body"]
    assert materials(scene, "/poster")[0].base_color.bitmap.shape == (2, 3, 3)


def test_layers_are_read_however_they_were_saved(tmp_path):
    toy = write(tmp_path / "toy.usda", TOY, ASSET)
    relay = write(tmp_path / "relay.usda", prim("Xform", "toy", "# café", meta="references = @./toy.usda@"), ASSET)
    encodings = {"marked": "utf-8-sig", "wide": "utf-16", "western": "cp1252"}
    for name, encoding in encodings.items():
        (tmp_path / f"{name}.usda").write_text(relay.read_text(), encoding)
    assert Sdf.Layer.FindOrOpen(str(relay)).Export(str(tmp_path / "relay.usdc"))
    (tmp_path / "relay.usdc").rename(tmp_path / "binary.usda")
    with zipfile.ZipFile(tmp_path / "zipped.usdz", "w", zipfile.ZIP_DEFLATED) as package:
        package.write(toy, "zipped/toy.usda")
        package.write(relay, "zipped/zipped.usda")
    files = sorted([*(f"{name}.usda" for name in (*encodings, "binary")), "zipped.usdz"])
    root = write(
        tmp_path / "root.usda", "".join(prim("Xform", each[:-5], meta=f"references = @{each}@") for each in files)
    )
    root.write_text(root.read_text(), "utf-8-sig")
    scene, warnings = load(root, confine=tmp_path)
    assert (shown(scene), warnings) == ([f"/{each[:-5]}/body" for each in files], "")
    assert sorted(each.name for each in scene.source_files) == sorted([*files, "root.usda", "toy.usda"])


def test_a_package_from_an_ordinary_zip_program_is_read_and_stays_confined(tmp_path):
    save_image(tmp_path / "poster.png")
    toy = write(tmp_path / "toy.usda", TOY, ASSET)
    root = write(
        tmp_path / "root.usda", textured("maps/poster.png") + prim("Xform", "toy", meta=f"references = @{toy}@")
    )
    (tmp_path / "sent").mkdir()
    with zipfile.ZipFile(tmp_path / "sent/gift.usdz", "w", zipfile.ZIP_DEFLATED) as package:
        package.write(tmp_path / "poster.png", "maps/poster.png")
        package.write(root, "root.usda")
    scene, warnings = load(tmp_path / "sent/gift.usdz", confine=tmp_path / "sent")
    assert shown(scene) == ["/poster"]
    assert materials(scene, "/poster")[0].base_color.bitmap.shape == (2, 3, 3)
    assert "leads outside" in warnings


def test_nothing_outside_the_confining_folder_is_read(tmp_path):
    inside = tmp_path / "inside"
    write(tmp_path / "toy.usda", TOY, ASSET)
    save_image(tmp_path / "poster.png")
    write(tmp_path / "clip.1.usda", 'over "toy" {\ndouble size.timeSamples = {1: 50}\n}')
    write(inside / "relay.usda", prim("Xform", "toy", meta="references = @../toy.usda@"), ASSET)
    (inside / "link.usda").symlink_to(tmp_path / "toy.usda")
    clips = 'clips = {{\ndictionary default = {{\nstring primPath = "/toy"\n{}\n}}\n}}'.format
    template = "".join(f"\ndouble template{each} = 1" for each in ("StartTime", "EndTime", "Stride"))
    prims = [
        prim("Xform", "relative", meta="references = @../toy.usda@"),
        prim("Xform", "absolute", meta=f"payload = @{tmp_path}/toy.usda@"),
        prim("Xform", "linked", meta="references = @link.usda@"),
        prim("Xform", "relayed", meta="references = @relay.usda@"),
        prim("Xform", "computed", meta='references = @`"${UP}/toy.usda"`@'),
        prim(
            "Xform",
            "chosen",
            'variantSet "v" = {\n"a" (\nreferences = @../toy.usda@\n) {\n}\n}',
            meta='variants = {\nstring v = "a"\n}\nvariantSets = "v"',
        ),
        prim("Cube", "clipped", meta=clips("asset[] assetPaths = [@../clip.1.usda@]\ndouble2[] active = [(0, 0)]")),
        prim("Cube", "templated", meta=clips('string templateAssetPath = "../clip.#.usda"' + template)),
        prim(
            "Volume",
            "cloud",
            "rel field:density = </cloud/f>",
            prim("OpenVDBAsset", "f", "asset filePath = @../toy.usda@"),
        ),
        textured("../poster.png"),
    ]
    header = METRES + 'subLayers = [@../toy.usda@]\nexpressionVariables = {\nstring UP = ".."\n}'
    file = write(inside / "stage.usda", "\n".join(prims), header)
    confined, warnings = load(file, confine=inside)
    assert shown(confined) == ["/clipped", "/poster", "/templated"]
    assert bounds(confined).max() == 1
    assert materials(confined, "/poster")[0].texture("base_color") is None
    assert all(each.is_relative_to(inside) for each in confined.source_files)
    assert f'"../poster.png" is missing, or leads outside {inside}' in warnings

    file.write_text(file.read_text().replace("filePath = @../toy.usda@", "filePath = @gone.vdb@"))
    free, _ = load(file)
    assert len(shown(free)) == 3 + 7
    assert [np.abs(free.mesh_parts(each)[0].mesh.positions).max() for each in ("/clipped", "/templated")] == [25, 25]


def tower(meta):
    """Ten levels, each with ten of the one below."""
    levels = ['class "level0" {\ndef Cube "cube" {\n}\n}']
    for level in range(1, 11):
        copies = (prim("Xform", f"n{i}", meta=f"{meta}\nreferences = </level{level - 1}>") for i in range(10))
        levels.append(f'{"def" if level == 10 else "class"} "level{level}" {{\n{"".join(copies)}}}')
    return "\n".join(levels)


def instancer(name, prototype, count, *lines):
    places = f"int[] protoIndices = {[0] * count}\npoint3f[] positions = {[(0, 0, 0)] * count}"
    return prim("PointInstancer", name, f"rel prototypes = <{prototype}>", places, *lines)


BROKEN = {
    "syntax": ("def Cube {", "line 7|:7:"),
    "index": (prim("Mesh", "tap", SQUARE.replace("2, 3]", "2, 4102]")), "/tap: index 4102 is past its 4 points"),
    "count": (
        prim("Mesh", "tap", SQUARE.replace("[4]", "[2000000000]")),
        "/tap: its faceVertexCounts ask for 2000000000",
    ),
    "type": (
        prim("Mesh", "tap", SQUARE.replace("int[] faceVertexCounts = [4]", 'string faceVertexCounts = "four"')),
        "/tap: ",
    ),
    "instances": (tower("instanceable = true"), "10,000,000,000 instances or more, past the limit"),
    "instancers": (
        instancer("a", "/a/b", 5000, instancer("b", "/a/b/c", 5000, prim("Cube", "c"))),
        "25,000,000 instances",
    ),
    "cycle": (instancer("a", "/a", 1), "holds the instancer itself"),
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_stage_is_refused_with_its_cause(tmp_path, name):
    body, causes = BROKEN[name]
    message = refusal(write(tmp_path / "bad.usda", body))
    assert any(cause in message for cause in causes.split("|")), message


def test_a_package_that_is_no_usd_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "bad.usdz", "w") as package:
        package.writestr("notes.txt", "nothing")
    assert "the package holds no USD file" in refusal(tmp_path / "bad.usdz")


def test_without_usd_core_the_error_gives_the_command_that_installs_it(tmp_path):
    write(tmp_path / "toy.usda", TOY, ASSET)
    result = run([os.environ["ANGARA_PROGRAM"], "info", "toy.usda"], tmp_path, 2, PYTHONPATH=os.pathsep.join(FOLDERS))
    assert f"needs usd-core; run {sys.executable} -m pip install 'angara[usd]'" in result.stderr
