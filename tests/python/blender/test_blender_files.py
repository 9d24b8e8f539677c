"""Archives that Blender exports, .blend files on the command line, and the extension as users install it."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from manual import commands, run_command
from stage import (
    angara,
    angara_blender,
    assign,
    bpy,
    camera,
    glow,
    image_file,
    lamp,
    matte,
    new_scene,
    node,
    render,
    shape,
    sky,
)

# isort: split
from built import BUILD, ENVIRONMENT, SOURCE, run

# The folder that holds bpy.
SITE = Path(bpy.utils.resource_path("LOCAL")).parents[1]
BLENDER_PATH = os.environ.get("PYTHONPATH", str(SITE))
WITH_BPY = {"ANGARA_PYTHON": sys.executable, "PYTHONPATH": os.pathsep.join([ENVIRONMENT["PYTHONPATH"], BLENDER_PATH])}


@pytest.fixture
def scene():
    made = new_scene((32, 24), 4)
    assign(camera((4, -4, 3), (65, 0, 45)), name="Side")
    camera((0, -6, 3), (65, 0, 0), lens=30)
    sky(0.3)
    lamp("AREA", (1, -1, 4), energy=80)
    label = image_file("label.png", np.random.default_rng(0).integers(0, 255, (4, 4, 3), np.uint8))
    shape("plane", matte(node("TexImage", image=label)), size=4)
    cube = shape("cube", matte(node("TexNoise", "Color")), size=0.6)
    for frame in 1, 3:
        cube.location = frame - 2, 0, 0.6
        cube.keyframe_insert("location", frame=frame)
    return made


def save(folder):
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "scene.blend"), copy=True)


def command(folder, arguments, status=0, **variables):
    return run([os.environ["ANGARA_PROGRAM"], *arguments.split()], folder, status, **WITH_BPY | variables).stderr


def assert_same_bits(path, picture):
    assert picture.rgb.std() > 0
    np.testing.assert_array_equal(angara.Image.load(path).rgba, picture["Combined"])


@pytest.mark.parametrize("is_dark", [False, True])
def test_an_exported_archive_has_the_bits_of_f12(scene, tmp_path, is_dark):
    if is_dark:
        scene.world, scene.render.use_motion_blur, scene.angara.use_guiding = None, True, True
    assert bpy.ops.angara.export(filepath=str(tmp_path / "shot.angara")) == {"FINISHED"}
    command(tmp_path, "render shot.angara -o shot.exr", ANGARA_PYTHON="absent")
    assert_same_bits(tmp_path / "shot.exr", render())


def test_frames_and_cameras_of_a_blend_file_have_the_bits_of_f12(scene, tmp_path):
    scene.cycles.use_animated_seed = True
    save(tmp_path)
    command(tmp_path, "render scene.blend --frames 2:3 --camera Side -o #.exr")
    scene.camera = bpy.data.objects["Side"]
    for frame in 2, 3:
        scene.frame_set(frame)
        assert_same_bits(tmp_path / f"{frame}.exr", render())


def test_the_guides_commands_render_an_archive_and_a_blend_file(scene, tmp_path):
    bpy.ops.angara.export(filepath=str(tmp_path / "shot.angara"))
    save(tmp_path)
    for words in commands("guide/blender.md", {"1:100": "1:1"}):
        run_command(words, tmp_path, **WITH_BPY)
    picture = render()
    for name in "shot.exr", "frames/001.exr":
        assert_same_bits(tmp_path / name, picture)


def test_no_script_of_the_file_runs_and_a_warning_names_what_is_approximated(scene, tmp_path):
    mark = tmp_path / "ran"
    assign(bpy.data.texts.new("start.py"), use_module=True).write(f"open({str(mark)!r}, 'w')")
    driver = bpy.data.objects["Cube"].driver_add("scale", 0).driver
    driver.expression = f"open({str(mark)!r}, 'w') and 1"
    shape("cone", glow(node("AmbientOcclusion")))
    (tmp_path / "bpy.py").write_text(f"open({str(mark)!r}, 'w')")
    save(tmp_path)
    mark.unlink(missing_ok=True)
    log = command(tmp_path, "pack scene.blend -o scene.angara")
    assert not mark.exists()
    assert "scripts are not run" in log and 'node "Ambient Occlusion"' in log


def test_errors_name_their_cause(scene, tmp_path):
    save(tmp_path)
    assert "label.png" in command(tmp_path, "info scene.blend --confine .", 2)
    assert "pip install" in command(tmp_path, "info scene.blend", 2, PYTHONPATH="")
    assert "pip install 'angara[blender]'" in command(
        tmp_path, "info scene.blend", 2, PYTHONPATH=ENVIRONMENT["PYTHONPATH"]
    )
    (tmp_path / "cut.blend").write_bytes((tmp_path / "scene.blend").read_bytes()[:9000])
    assert "cut.blend" in command(tmp_path, "info cut.blend", 2)


def test_an_error_of_a_device_ends_the_render_with_its_message(scene, monkeypatch):
    monkeypatch.setattr(angara_blender.final, "chosen_devices", lambda: "99")
    with pytest.raises(RuntimeError, match="Angara: .*99"):
        render()


INSTALL_AND_RENDER = """
import os, sys, bpy
bpy.ops.extensions.package_install_files(filepath=sys.argv[1], repo="user_default", enable_on_install=True)
bpy.ops.wm.open_mainfile(filepath=os.path.abspath("scene.blend"))
scene = bpy.context.scene
scene.render.engine, scene.render.filepath = "ANGARA", "//installed.exr"
scene.render.image_settings.file_format = "OPEN_EXR"
bpy.ops.render.render(write_still=True)
print(sys.modules["angara"].__file__)
"""


@pytest.fixture(scope="module")
def extension(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    for script in "make_wheel.py", "make_extension.py":
        run([sys.executable, SOURCE / "scripts" / script, BUILD, "--output", folder], folder)
    (made,) = folder.glob("angara-blender*.zip")
    return made


def blender_alone(folder):
    """An environment that has bpy, and no Angara."""
    return os.environ | {"PYTHONPATH": str(SITE), "BLENDER_USER_RESOURCES": str(folder)}


def test_the_extension_renders_with_blenders_libraries_in_global_scope(extension, scene, tmp_path):
    save(tmp_path)
    environment, libraries = blender_alone(tmp_path), SITE / "bpy/lib"
    names = "embree4", "tbb.", "OpenEXR.", "Imath", "openvdb", "osdCPU", "OpenImageIO."
    environment["LD_PRELOAD"] = " ".join(str(next(libraries.glob(f"lib{name}*"))) for name in names)
    arguments = [sys.executable, "-c", INSTALL_AND_RENDER, extension]
    result = subprocess.run(arguments, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=900)
    assert result.returncode == 0 and str(tmp_path / "extensions") in result.stdout, result.stdout + result.stderr
    assert_same_bits(tmp_path / "installed.exr", render())


CHECKER = SOURCE / "../shared/tools/check_blender.py"


@pytest.mark.skipif(not CHECKER.exists(), reason="the folder shared/ is absent")
def test_other_peoples_files_look_as_in_cycles(extension, tmp_path):
    subprocess.run([sys.executable, CHECKER, extension], env=blender_alone(tmp_path), timeout=1500, check=True)
