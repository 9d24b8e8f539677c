"""Renderers, sessions, streams and jobs, against known answers and the command line."""

import contextlib
import gc
import itertools
import logging
import threading

import numpy as np
import OpenImageIO as oiio
import pytest
from built import angara, command_line
from harness import noisy_scene as noisy_gltf
from pictures import read_pixels

from scenes import ENDLESS, SMALL, noisy_scene, wall_scene


@pytest.fixture(scope="module")
def renderer():
    with angara.Renderer() as made:
        yield made


@pytest.fixture
def model(tmp_path):
    (tmp_path / "room.gltf").write_text(noisy_gltf().text())
    return tmp_path / "room.gltf"


def assert_same_bits(image, other):
    assert sorted(image) == sorted(other)
    for name in image:
        np.testing.assert_array_equal(image[name].view(np.uint32), other[name].view(np.uint32), name)


def test_the_arrays_hold_the_radiance_depth_and_normal_of_a_wall(renderer):
    scene = wall_scene((0.25, 0.5, 2), distance=3)
    image = renderer.render(scene, **SMALL, aovs=["depth", "normal", "object-id"])
    assert (image.rgba.shape, image.rgba.dtype, image["Z"].shape) == ((12, 16, 4), np.float32, (12, 16))
    np.testing.assert_allclose(image.rgba, np.broadcast_to((0.25, 0.5, 2, 1), (12, 16, 4)), rtol=1e-4)
    np.testing.assert_allclose(image["depth"], 3, rtol=1e-5)
    np.testing.assert_allclose(image["normal"], np.broadcast_to((0, 0, 1), (12, 16, 3)), atol=1e-5)
    assert (image["object-id"] == scene.object_aov_ids[0].value).all()
    with pytest.raises(KeyError, match='no channel "albedo"; it has R, G, B, A'):
        image["albedo"]


def test_a_texture_from_an_array_keeps_its_top_left(renderer):
    texels = np.array([[[1, 0, 0], [0, 1, 0]], [[0, 0, 1], [4, 4, 4]]], np.float64)
    scene = wall_scene()
    corners = [(-2, 2, -2), (2, 2, -2), (-2, -2, -2), (2, -2, -2)]
    quad = angara.Mesh(corners, [(0, 2, 1), (1, 2, 3)], uvs=[(0, 0), (1, 0), (0, 1), (1, 1)])
    scene.set_mesh("wall", quad, "glow")
    scene.set_transform("wall", np.eye(4))
    scene.set_material("glow", emission=angara.Texture(texels, filter="nearest"))
    np.testing.assert_allclose(renderer.render(scene, size=(2, 2), samples=4, filter="box").rgb, texels, atol=1e-4)


def test_dlpack_shares_the_memory_which_outlives_the_image(renderer):
    image = renderer.render(wall_scene(), **SMALL, aovs="depth")
    depth, rgba = np.from_dlpack(image["Z"]), np.from_dlpack(image)
    assert np.shares_memory(depth, image.channel("Z")) and np.shares_memory(rgba, image.rgba)
    del image
    gc.collect()
    renderer.render(wall_scene(distance=5), **SMALL, aovs="depth")
    np.testing.assert_allclose(depth, 2, rtol=1e-5)


def test_images_and_files_have_the_command_lines_bits(renderer, model, tmp_path):
    options = "--size 24x16 --spp 8 --seed 3 --aov depth,albedo --look-from 0.5,0,0.5"
    command_line(tmp_path, f"render room.gltf -o cli.exr -o cli.png {options}")
    scene = angara.Scene.load(model, framing=angara.Framing(look_from=(0.5, 0, 0.5)))
    image = renderer.render(scene, size=(24, 16), samples=8, seed=3, aovs=["depth", "albedo"])
    loaded = angara.Image.load(tmp_path / "cli.exr")
    assert_same_bits(image, loaded)
    assert (loaded["albedo"] == image["albedo"]).all() and image.rgb.std() > 0

    image.save(tmp_path / "python.png")
    assert (tmp_path / "python.png").read_bytes() == (tmp_path / "cli.png").read_bytes() == image._repr_png_()
    assert (image.develop()[..., :3] == read_pixels(tmp_path / "cli.png", oiio.UINT8)).all()


def test_a_file_in_acescg_is_converted_for_colours_and_skies_and_not_for_data(renderer, tmp_path):
    image = renderer.render(wall_scene((1, 0, 0)), **SMALL)
    image["A"][:] = 0.5
    image.save(tmp_path / "red.exr", color_space="acescg")
    red_in_acescg = np.array([0.613097, 0.070194, 0.020616])
    loaded = angara.Image.load(tmp_path / "red.exr")
    np.testing.assert_allclose(loaded.rgb, image.rgb, atol=1e-6)
    loaded.save(tmp_path / "again.exr")
    np.testing.assert_allclose(read_pixels(tmp_path / "again.exr")[0, 0, :3], red_in_acescg, atol=1e-5)
    deep = loaded.develop(bit_depth=16, tonemap="srgb")
    assert deep.dtype == np.uint16 and tuple(deep[0, 0]) == (65535, 0, 0, 32768)

    bitmap, scene = angara.Bitmap.load(tmp_path / "red.exr"), angara.Scene()
    material = angara.Material(base_color=angara.Texture(bitmap), normal=angara.Texture(bitmap))
    scene.sky = angara.Sky(map=bitmap)
    forms = material.texture("base_color").bitmap, material.texture("normal").bitmap, scene.sky.map
    expected = (2, 0, 0), 2 * red_in_acescg, (1, 0, 0)
    np.testing.assert_allclose([each.samples[0, 0, :3] for each in forms], expected, atol=1e-5)


def test_pixels_that_python_spoils_still_make_files(renderer, tmp_path):
    image = renderer.render(wall_scene(), **SMALL, aovs=["depth", "object-id"])
    for name in image:
        image[name][0, :4] = np.nan, np.inf, -np.inf, -1e30
    image.save(tmp_path / "odd.png")
    image.save(tmp_path / "odd.exr")
    assert np.isnan(angara.Image.load(tmp_path / "odd.exr")["R"][0, 0])


def test_a_built_scene_renders_from_its_archive_with_the_same_bits(renderer, tmp_path):
    noisy_scene().save(tmp_path / "box.angara")
    command_line(tmp_path, "render box.angara -o cli.exr --size 16x12 --spp 4")
    assert_same_bits(renderer.render(noisy_scene(), **SMALL), angara.Image.load(tmp_path / "cli.exr"))


def test_a_callback_follows_and_cancels_and_the_renderer_goes_on(renderer):
    seen = []
    renderer.render(wall_scene(), **SMALL, progress=seen.append)
    assert (seen[-1].done, seen[-1].fraction) == (16 * 12 * 4, 1)
    with pytest.raises(angara.Cancelled):
        renderer.render(noisy_scene(), **ENDLESS, progress=lambda now: now.done == 0)
    with pytest.raises(ZeroDivisionError):
        renderer.render(noisy_scene(), **ENDLESS, progress=lambda now: 1 / (now.done == 0))
    with pytest.raises(angara.InputError, match="busy"):
        renderer.render(noisy_scene(), **ENDLESS, progress=lambda now: renderer.render(noisy_scene()))
    np.testing.assert_allclose(renderer.render(wall_scene(), **SMALL).rgba, 1, rtol=1e-4)


def test_another_thread_runs_during_a_render_and_cancels_it(renderer):
    sampling = threading.Event()
    thread = threading.Thread(target=lambda: sampling.wait() and renderer.cancel())
    thread.start()
    with pytest.raises(angara.Cancelled):
        renderer.render(noisy_scene(), **ENDLESS, progress=lambda now: sampling.set() if now.done else None)
    thread.join()


def test_threads_share_a_renderer_while_another_edits_their_scene(renderer):
    scene, images = wall_scene(), []
    threads = [threading.Thread(target=lambda: images.append(renderer.render(scene, **SMALL))) for _ in range(4)]
    for thread in threads:
        thread.start()
    behind = angara.Transform.translation((0, 0, -9))
    while any(thread.is_alive() for thread in threads):
        scene.remove_object(scene.add_mesh("hidden", angara.Mesh.box(), transform=behind))
    np.testing.assert_allclose([image.rgba for image in images], np.ones((4, 12, 16, 4)), rtol=1e-4)


def test_the_loggers_level_chooses_the_detail(caplog):
    with caplog.at_level(logging.DEBUG, "angara"):
        angara.Renderer().render(wall_scene(), **SMALL)
    assert logging.DEBUG in {record.levelno for record in caplog.records}


def test_a_stream_takes_each_scene_as_it_was_yielded_and_only_so_far_ahead(renderer):
    scene, taken = wall_scene(), []

    def scenes():
        for number in itertools.count(1):
            scene.set_material("glow", emission=number)
            taken.append(number)
            # Frames of unequal cost finish out of order.
            yield angara.Frame(scene, samples=64 if number % 3 == 1 else 1)

    with renderer.stream(scenes(), size=(16, 12), ahead=5) as images:
        radiances = [image.rgb.mean() for image in itertools.islice(images, 12)]
    np.testing.assert_allclose(radiances, range(1, 13), rtol=1e-4)
    assert len(taken) == 12 + 4
    assert list(images) == []


def test_a_stream_on_two_workers_has_the_bits_of_single_frames(renderer, model, tmp_path):
    scene = noisy_scene()
    cameras = np.array([angara.Transform.look_at((x, 1, 3), (0, 0, 0)) for x in range(4)])
    with angara.Renderer([renderer.devices[0].index] * 2) as pair:
        views = list(pair.stream_views(scene, cameras, **SMALL))
        (of_file,) = pair.stream([angara.Frame(model, output=tmp_path / "room.exr")], **SMALL)
    for camera, view in zip(cameras, views, strict=True):
        assert_same_bits(view, renderer.render(scene, camera=camera, **SMALL))
    assert (views[0].rgba != views[1].rgba).any()
    assert_same_bits(of_file, renderer.render(angara.Scene.load(model), **SMALL))
    assert_same_bits(of_file, angara.Image.load(tmp_path / "room.exr"))


def test_a_failure_comes_in_its_turn_and_the_stream_goes_on(renderer, tmp_path):
    def frames():
        yield from [wall_scene(), tmp_path / "absent.glb", 7, angara.Frame(wall_scene(), crop=(99, 0, 1, 1))]
        yield wall_scene(2)
        raise ZeroDivisionError

    images = renderer.stream(frames(), **SMALL)
    assert next(images).rgb.mean() == pytest.approx(1, rel=1e-4)
    for message in "absent.glb", "scene must be a Scene", "crop":
        with pytest.raises(angara.InputError, match=message):
            next(images)
    assert next(images).rgb.mean() == pytest.approx(2, rel=1e-4)
    with pytest.raises(ZeroDivisionError):
        next(images)
    assert list(images) == []


def test_a_stream_outlives_its_renderer_and_closing_it_frees_the_devices(renderer):
    assert len(list(angara.Renderer().stream([wall_scene()] * 3, **SMALL))) == 3
    images = renderer.stream([angara.Frame(wall_scene(), **SMALL), *[noisy_scene()] * 3], **ENDLESS, ahead=1)
    next(images)
    threading.Timer(0.2, images.close).start()
    with contextlib.suppress(angara.Cancelled, StopIteration):
        next(images)
    np.testing.assert_allclose(renderer.render(wall_scene(), **SMALL).rgba, 1, rtol=1e-4)


def test_a_session_draws_in_the_background_what_a_renderer_gives(renderer):
    with angara.Session(mode="display") as session:
        frame = session.restart(noisy_scene(), **SMALL)
        image = session.wait()
        shown = session.display()
    assert_same_bits(image, renderer.render(noisy_scene(), **SMALL))
    assert (shown.frame, shown.is_finished, shown.samples_per_pixel) == (frame, True, 4)
    assert (shown.pixels == image.develop()).all()
    assert [value.value for value in shown.values_at(angara.Layer(), 3, 2)] == pytest.approx(image.rgba[2, 3])
    with pytest.raises(angara.InputError, match="closed"):
        session.start()


def test_checkpoints_of_two_batches_merge_to_one_render(renderer, model, tmp_path):
    for name, samples in ("a.film", (0, 1)), ("b.film", (2, 3)):
        checkpoint = angara.CheckpointOptions(tmp_path / name, range=samples)
        assert angara.render_batch(renderer, model, checkpoint=checkpoint, **SMALL).written == 1
    merged = angara.merge_checkpoints(sorted(tmp_path.glob("*.film")))
    assert_same_bits(merged, renderer.render(angara.Scene.load(model), **SMALL))


def test_a_callback_cancels_a_batch_which_keeps_its_checkpoint(renderer, tmp_path):
    previews = []
    result = angara.render_batch(
        renderer,
        noisy_scene(),
        checkpoint={"file": tmp_path / "a.film"},
        progress=lambda done: not previews,
        preview=previews.append,
        **ENDLESS,
    )
    assert result.cancelled and previews[0].rgba.shape == (256, 256, 4)
    assert angara.merge_checkpoints([tmp_path / "a.film"]).samples_per_pixel >= 1


def test_saved_frames_can_be_averaged_and_compared(renderer, tmp_path):
    files = [tmp_path / f"{seed}.exr" for seed in range(9)]
    list(
        renderer.stream(angara.Frame(noisy_scene(), seed=seed, output=file, **SMALL) for seed, file in enumerate(files))
    )
    angara.average_renders(files[1:], tmp_path / "mean.exr")
    renderer.render(wall_scene(9), **SMALL).save(tmp_path / "wall.exr")
    assert angara.compare_image_files(files[0], files[0]).agrees
    assert angara.compare_image_files(files[0], tmp_path / "mean.exr", max_rmse=1).agrees
    assert not angara.compare_image_files(tmp_path / "wall.exr", tmp_path / "mean.exr", page=tmp_path / "a.html").agrees
    assert (tmp_path / "a.html").exists()


def test_denoising_later_gives_what_the_render_would(renderer):
    later = angara.denoised(renderer.render(noisy_scene(), **SMALL, aovs="denoise"))
    at_once = renderer.render(noisy_scene(), **SMALL, denoise=True)
    assert (later.rgba == at_once.rgba).all() and (at_once.rgb != at_once["noisy"]).any()


def test_the_devices_and_their_cache_are_reported(renderer, tmp_path):
    renderer.render(wall_scene(), **SMALL)
    assert renderer.devices == angara.chosen_devices() and renderer.devices[0] in angara.list_devices()
    assert "shade" in {each.program for each in angara.list_kernel_cache().programs}
    assert angara.clear_kernel_cache(cache_directory=tmp_path) == angara.ClearedKernels(tmp_path, 0, 0)
    with angara.Renderer(profile=True) as timed:
        assert angara.run_benchmark(timed, wall_scene(), **SMALL).rays_per_sample >= 1
