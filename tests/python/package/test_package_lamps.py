"""IES profiles as LM-63 defines them, and how lamps' files travel with a scene. Nothing here needs a device."""

import pickle
import random
import re

import numpy as np
import pytest
from built import angara
from ies_files import BOTH_SIDES, VERTICAL, ies_text

from scenes import wall_scene

EVEN = ies_text(lambda v, h: 100)


def type_c_direction(vertical, horizontal):
    """From straight down, and counter-clockwise from +X as seen from above."""
    v, h = np.radians([vertical, horizontal])
    return np.sin(v) * np.cos(h), np.sin(v) * np.sin(h), -np.cos(v)


def direction_of(kind, vertical, horizontal):
    v, h = np.radians([vertical, horizontal])
    if kind == 2:
        return np.sin(h), np.cos(h) * np.sin(v), -np.cos(h) * np.cos(v)
    if kind == 3:
        return np.cos(v) * np.sin(h), np.sin(v), -np.cos(v) * np.cos(h)
    return type_c_direction(vertical, horizontal)


def test_the_lumens_are_those_of_an_even_lamp_and_of_a_lambertian_one():
    assert angara.IesProfile(EVEN).lumens == pytest.approx(400 * np.pi)
    lambertian = angara.IesProfile(ies_text(lambda v, h: 50 * np.cos(np.radians(v)), range(91)))
    assert (lambertian.lumens, lambertian.peak_candela) == pytest.approx((50 * np.pi, 50), rel=1e-4)
    assert lambertian.candela((1, 0, 0.01)) == 0
    half = angara.IesProfile(ies_text(lambda v, h: 100, BOTH_SIDES, BOTH_SIDES, kind=2))
    assert (half.lumens, half.candela((0, 0.1, 1))) == pytest.approx((200 * np.pi, 0))


@pytest.mark.parametrize(
    ("horizontal", "expected"),
    [
        ([0], [0, 0, 0, 0, 0]),
        (range(0, 91, 30), [20, 80, 20, 70, 10]),
        (range(0, 181, 30), [20, 100, 160, 70, 10]),
        (range(90, 271, 30), [160, 100, 200, 250, 190]),
        (range(0, 361, 30), [20, 100, 200, 290, 350]),
        (range(0, 331, 30), [20, 100, 200, 290, 110]),
    ],
)
def test_the_range_of_the_horizontal_angles_says_which_symmetry_type_c_has(horizontal, expected):
    profile = angara.IesProfile(ies_text(lambda v, h: 1000 + h, horizontal=horizontal))
    found = [profile.candela(type_c_direction(50, h)) - 1000 for h in (20, 100, 200, 290, 350)]
    assert found == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("kind", [2, 3])
def test_angles_of_types_a_and_b_that_start_at_0_stand_for_both_sides(kind):
    profile = angara.IesProfile(ies_text(lambda v, h: v + 10 * h, range(0, 91, 15), range(0, 91, 15), kind))
    for v, h in (20, 40), (-20, 40), (20, -40), (-20, -40):
        assert profile.candela(direction_of(kind, v, h)) == pytest.approx(420, rel=1e-4)


@pytest.mark.parametrize(
    ("head", "factor"),
    [("Lamp 12, of 1986", 1.2), ("IESNA91", 1.2), ("IESNA:LM-63-1995", 1), ("IES:LM-63-2019", 1)],
)
def test_the_multiplier_and_the_ballast_factors_of_its_edition_apply(head, factor):
    profile = angara.IesProfile(ies_text(lambda v, h: 100, multiplier=3, ballast="0.5 1.2", head=head))
    assert profile.peak_candela == pytest.approx(150 * factor)


def respelled(text, rng):
    """The same file, with other separators, line ends and encoding."""
    head, numbers = text.split("TILT=NONE\n")
    tilt = rng.choice(["TILT=NONE", "tilt = none ", "TILT=lamp.tlt", "TILT=INCLUDE\n1\n3\n0 45 90\n1 .95 .9"])
    body = "".join(word + rng.choice([" ", "\t", ",", ", ", "\n", "  \n\n"]) for word in numbers.split())
    whole = f"{head}[LUMINAIRE] Größe 30°, TILT=5\n{tilt}\n{body}{rng.choice(['', 'END', chr(26)])}"
    whole = whole.replace("\n", rng.choice(["\n", "\r\n", "\r"]))
    return whole.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))


@pytest.mark.parametrize("seed", range(60))
def test_a_random_profile_gives_back_its_table_however_it_is_spelled(seed):
    rng = random.Random(seed)
    kind = 1 + seed % 3

    def angles(low, high):
        return [low, *sorted(rng.sample(range(low + 1, high), rng.randint(1, 9))), high]

    vertical, horizontal = (angles(0, 180), angles(0, 360)) if kind == 1 else (angles(-90, 90), angles(-90, 90))
    table = {(v, h): rng.randint(1, 9999) / 10 for v in vertical for h in horizontal}
    profile = angara.IesProfile(respelled(ies_text(lambda *at: table[at], vertical, horizontal, kind), rng))
    assert profile.peak_candela == pytest.approx(max(table.values()))
    for v in vertical[1:-1]:
        for h in horizontal[1:-1]:
            assert profile.candela(direction_of(kind, v, h)) == pytest.approx(table[v, h], abs=0.5)


def test_a_file_that_is_cut_short_anywhere_is_refused():
    for end in range(EVEN.rindex(" ") + 1):
        with pytest.raises(angara.InputError, match="the IES profile: "):
            angara.IesProfile(EVEN[:end])


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("<html>", 'no line starts with "TILT="'),
        (EVEN[:-20], "it ends before all of its 13 candela values"),
        (EVEN.replace(" 45 ", " 4x5 "), 'line 6: expected all of its 13 vertical angles, and found "4x5"'),
        (EVEN.replace(" 45 ", " nan "), 'found "nan"'),
        (EVEN.replace(" 45 ", " 20 "), "the vertical angles must rise, but 20 follows 30"),
        (EVEN.replace(" 180", " 200"), "the vertical angle 200 is outside 0 to 180"),
        (EVEN.replace("100", "100,5"), "is a decimal point written as a comma?"),
        (EVEN.replace(" 13 1 1 ", " 13 1 4 "), "the photometric type is 4"),
        (EVEN.replace(" 13 1 ", " 1e9 1 "), "the number of vertical angles is 1000000000"),
        (EVEN.replace(" 13 1 ", " 4000 4000 "), "4000 x 4000 candela values are past the limit"),
        (ies_text(lambda v, h: 100 - v), "the candela value -80 is negative"),
        (ies_text(lambda v, h: 0), "it gives no light"),
        (ies_text(lambda v, h: 1e300, multiplier=1e300), "past the limit"),
        (ies_text(lambda v, h: 1, multiplier=0), "the candela multiplier is 0"),
        (ies_text(lambda v, h: 1, VERTICAL, [0, 45]), "its horizontal angles run from 0 to 45"),
    ],
)
def test_a_damaged_profile_gets_an_error_that_names_the_file_and_the_fault(tmp_path, text, fault):
    (tmp_path / "wall washer.ies").write_text(text)
    with pytest.raises(angara.InputError, match=f"wall washer.ies: .*{re.escape(fault)}"):
        angara.IesProfile.load(tmp_path / "wall washer.ies")


def test_a_path_becomes_a_profile_which_can_be_pickled(tmp_path):
    (tmp_path / "a.ies").write_text(EVEN)
    light = angara.Light(ies=tmp_path / "a.ies")
    assert pickle.loads(pickle.dumps(light)).ies.text == EVEN.encode()
    (tmp_path / "inner").mkdir()
    with pytest.raises(angara.InputError, match="confined"):
        angara.IesProfile.load(tmp_path / "a.ies", confine=tmp_path / "inner")


def test_an_archive_and_its_saved_edits_keep_profiles_textures_and_the_atmosphere(tmp_path):
    scene = wall_scene()
    scene.add_light("measured", angara.Light(ies=angara.IesProfile(EVEN), temperature=2700, casts_shadows=False))
    scene.add_light("screen", angara.Light(type="disc", texture=[[0.25, 3.0]], spread=30))
    scene.sky = angara.Sky(atmosphere=angara.Atmosphere(sun_elevation=4))
    scene.save(tmp_path / "a.angara")

    edited = angara.Scene.load(tmp_path / "a.angara")
    for name in "measured", "screen":
        edited.set_light(edited.find_object(name), edited.light(edited.find_object(name)).replace(color=2))
    edited.save(tmp_path / "b.json")

    back = angara.Scene.load(tmp_path / "b.json")
    measured, screen = back.light(back.find_object("measured")), back.light(back.find_object("screen"))
    assert (measured.ies.text, measured.temperature, measured.casts_shadows) == (EVEN.encode(), 2700, False)
    assert (screen.texture.samples.ravel().tolist(), screen.spread, screen.color) == ([0.25, 3], 30, (2, 2, 2))
    assert back.sky.atmosphere == angara.Atmosphere(sun_elevation=4)

    back.set_light(back.find_object("measured"), measured.replace(ies=angara.IesProfile(EVEN)))
    with pytest.raises(angara.InputError, match="IES profile is in no file"):
        back.save(tmp_path / "c.json")
