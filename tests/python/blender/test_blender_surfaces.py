"""Cycles' BSDFs and volumes, each on a ball under a sun and a sky."""

from stage import assert_cells_alike, assign, both, glow, grid, lamp, material, matte, node, shape, sky

RED, GOLD = (0.8, 0.15, 0.1), (0.9, 0.65, 0.25)
CHECKS = node("TexChecker", "Fac", Scale=3)
HILLS = node("TexNoise", Scale=2, Detail=0)


def principled(**inputs):
    return node("BsdfPrincipled", **{"Base_Color": RED} | inputs)


def glass(color=1, ior=1.5):
    return node("BsdfGlass", Color=color, Roughness=0, IOR=ior)


def assert_balls_alike(cases, tolerance, looser=None, samples=128, floor=False, kind="uv_sphere"):
    """A case is a surface, or a function that makes a material. Returns the report."""
    places = grid(len(cases), pixels=16, samples=samples, bounces=6)
    sky(node("MapRange", _0=node("SeparateXYZ", "Y", Vector=node("TexCoord", "Generated")), _1=-1, _4=0.6))
    # Caustics of a narrow sun would be mostly noise.
    lamp("SUN", turn=(30, 40, 0), energy=2, angle=1.5 if floor else 0.6)
    for at, (name, case) in zip(places, cases.items(), strict=True):
        shape(kind, case() if callable(case) else material(case, name), at, size=0.9 if "sphere" in kind else 0.7)
    if floor:
        shape("plane", matte(node("TexChecker", Scale=1, Vector=node("NewGeometry"))), (0, 0, -1.2), size=30)
    pictures = both()
    assert_cells_alike(cases, pictures, tolerance, 4, looser)
    return pictures[0].report


def test_opaque_surfaces():
    stripes = node("Tangent", axis="Y")
    cases = {
        "diffuse": matte(RED),
        "rough diffuse": node("BsdfDiffuse", Color=0.9, Roughness=1),
        **{f"plastic {each}": principled(Roughness=each) for each in (0, 0.3, 0.6, 1)},
        **{f"black plastic {each}": principled(Base_Color=0, Roughness=each) for each in (0.2, 0.7)},
        **{f"level {each}": principled(Base_Color=0.05, Specular_IOR_Level=each) for each in (0, 0.1, 1)},
        "GGX plastic": principled(distribution="GGX", Base_Color=0.8, Roughness=0.9),
        "tinted": principled(Base_Color=0.02, Specular_Tint=GOLD, IOR=2),
        **{f"metal {each}": principled(Base_Color=GOLD, Metallic=1, Roughness=each) for each in (0.1, 0.5, 1)},
        **{f"GGX metal {each}": principled(distribution="GGX", Metallic=1, Roughness=each) for each in (0.5, 1)},
        "metal's edges": principled(Base_Color=0.5, Metallic=1, Roughness=0.2, Specular_Tint=(0.2, 0.5, 1)),
        "half metal": principled(Metallic=0.5),
        "brushed": principled(Metallic=1, Anisotropic=0.9, Anisotropic_Rotation=0.1, Tangent=stripes),
        "coat": principled(Coat_Weight=1, Coat_Roughness=0.1),
        "tinted coat": principled(Base_Color=0.8, Coat_Weight=0.7, Coat_Tint=GOLD, Coat_IOR=1.8),
        "film": principled(Base_Color=0, Roughness=0.3, Thin_Film_Thickness=300, IOR=2),
        **{
            f"sheen {each}": principled(Base_Color=0.05, Sheen_Weight=1, Sheen_Roughness=each) for each in (0.2, 0.5, 1)
        },
        "sheen alone": node("BsdfSheen", Roughness=0.6),
        "glowing": principled(Emission_Color=(0, 0.3, 1), Emission_Strength=CHECKS),
        **{f"glossy {each}": node("BsdfAnisotropic", Color=GOLD, Roughness=each) for each in (0, 0.4, 0.9)},
        **{f"GGX {each}": node("BsdfAnisotropic", distribution="GGX", Roughness=each) for each in (0.4, 0.7, 1)},
        "Beckmann": node("BsdfAnisotropic", distribution="BECKMANN", Roughness=0.5),
        **{f"anisotropy {each}": node("BsdfAnisotropic", Anisotropy=each, Tangent=stripes) for each in (-0.6, 0.6)},
        "metallic": node("BsdfMetallic"),
        "conductor": node("BsdfMetallic", fresnel_type="PHYSICAL_CONDUCTOR", Roughness=0.3),
        "bumped": principled(Normal=node("Bump", Height=HILLS, Distance=0.3)),
        "steep bump": principled(Metallic=1, Roughness=0.2, Normal=node("Bump", Height=HILLS, Distance=5)),
        "steep matte bump": node("BsdfDiffuse", Normal=node("Bump", Height=HILLS, Distance=5)),
        "displaced": lambda: material(matte(), Displacement=node("Displacement", Height=HILLS, Scale=0.4)),
        "mix": node("MixShader", _0=CHECKS, _1=matte(RED), _2=node("BsdfAnisotropic")),
        "varnish": node("MixShader", _0=node("Fresnel"), _1=matte(RED), _2=node("BsdfAnisotropic", Roughness=0.1)),
        "sum": node("AddShader", _0=matte(RED), _1=node("BsdfAnisotropic", Color=0.2)),
        "sum with light": node("AddShader", _0=matte(RED), _1=glow((0, 0.3, 0))),
        "half a mix": node("MixShader", _1=matte()),
        "colour as a shader": HILLS,
        "no material": lambda: None,
    }
    looser = {"GGX metal 1": 0.06, "GGX 1": 0.1, "Beckmann": 0.12, "film": 0.06, "sheen 1": 0.06}
    assert assert_balls_alike(cases, 0.04, looser) == [
        'Material "Beckmann": node "Glossy BSDF": its distribution is GGX'
    ]


def test_surfaces_that_light_passes():
    clear = node("BsdfTransparent")
    cases = {
        "transparent": node("BsdfTransparent", Color=GOLD),
        "alpha": principled(Alpha=0.5),
        "cut-out": node("MixShader", _0=CHECKS, _1=clear, _2=matte(RED)),
        "mask": principled(Alpha=node("Math", operation="GREATER_THAN", _0=HILLS, _1=0.5)),
        "translucent": node("MixShader", _1=matte(RED), _2=node("BsdfTranslucent", Color=GOLD)),
        "glass": node("BsdfGlass", Color=(0.7, 1, 0.8), Roughness=0),
        "frosted glass": node("BsdfGlass", Roughness=0.4),
        "refraction": node("BsdfRefraction", Roughness=0, IOR=1.2),
        "principled glass": principled(Base_Color=GOLD, Transmission_Weight=1, Roughness=0),
        "sheet of glass": lambda: material(
            node("MixShader", _0=node("NewGeometry", "Backfacing"), _1=node("BsdfGlass"), _2=clear)
        ),
        "three glasses": node(
            "AddShader",
            _0=glass((1, 0, 0), 1.44),
            _1=node("AddShader", _0=glass((0, 1, 0), 1.45), _1=glass((0, 0, 1), 1.46)),
        ),
        "half glass": principled(Transmission_Weight=0.5, Roughness=0.1),
        "pane for shadows": node("MixShader", _0=node("LightPath", "Is Shadow Ray"), _1=matte(RED), _2=clear),
        "thin pane": node("MixShader", _0=0.1, _1=clear, _2=node("BsdfAnisotropic", Roughness=0)),
        "front only": node("MixShader", _0=node("NewGeometry", "Backfacing"), _1=clear, _2=matte(GOLD)),
        **{
            f"skin by {method}": principled(subsurface_method=method, Subsurface_Weight=1, Subsurface_Scale=0.5)
            for method in ("BURLEY", "RANDOM_WALK", "RANDOM_WALK_SKIN")
        },
        "subsurface": node("SubsurfaceScattering", Color=0.8, Scale=1),
    }
    # Cycles' own noise in the sum of glasses is that large.
    looser = {"skin by RANDOM_WALK": 0.06, "subsurface": 0.06, "three glasses": 0.15}
    assert_balls_alike(cases, 0.04, looser, samples=256, floor=True)


def test_volumes_in_meshes():
    def filled(volume, surface=None):
        return lambda: material(surface, Volume=volume)

    cloud = node("MapRange", _0=HILLS, _1=0.45, _2=0.6, _4=3)
    cases = {
        "absorbing": filled(node("VolumeAbsorption", Color=RED)),
        "scattering": filled(node("VolumeScatter", Color=GOLD, Anisotropy=0.4)),
        "both": filled(node("AddShader", _0=node("VolumeScatter"), _1=node("VolumeAbsorption", Color=RED))),
        "principled": filled(node("VolumePrincipled", Color=GOLD, Density=2)),
        "coefficients": filled(node("VolumeCoefficients", Scatter_Coefficients=GOLD)),
        "glowing": filled(glow(RED, 0.5)),
        "hot": filled(node("VolumePrincipled", Blackbody_Intensity=1, Temperature=1500)),
        "cloud": filled(node("VolumePrincipled", Color=0.8, Density=cloud)),
        "in a veil": filled(node("VolumeAbsorption", Color=RED), principled(Alpha=0.2)),
        "in nothing": filled(node("VolumeAbsorption", Color=RED), node("BsdfTransparent")),
        "wine": filled(node("VolumeAbsorption", Color=RED), node("BsdfGlass", Roughness=0, IOR=1.2)),
    }
    assert assert_balls_alike(cases, 0.05, floor=True, kind="cube") == []


def test_true_displacement():
    def displacing(method, offset):
        return lambda: assign(material(matte(), Displacement=offset), displacement_method=method)

    height = node("Displacement", Height=HILLS, Midlevel=0.7, Scale=0.8)
    cases = {
        "alone": displacing("DISPLACEMENT", height),
        "with its bump": displacing("BOTH", height),
        "in the world": displacing(
            "DISPLACEMENT", node("Displacement", space="WORLD", Height=HILLS, Midlevel=0.8, Scale=1)
        ),
        "by vectors": displacing(
            "DISPLACEMENT", node("VectorDisplacement", space="OBJECT", Vector=HILLS, Midlevel=0.5, Scale=1)
        ),
    }
    assert assert_balls_alike(cases, 0.05) == []


def test_planes_of_glass_are_windows_from_either_side():
    cases = {"facing": (0, 0, 0), "turned away": (180, 0, 0), "slanted": (30, 0, 0), "both ways": (0, 200, 0)}
    places, pane = grid(len(cases), pixels=16, samples=128, bounces=8), material(glass())
    shape("plane", glow(node("TexChecker", Scale=2, Vector=node("NewGeometry"))), (0, 0, -2.1), size=30)
    for at, turn in zip(places, cases.values(), strict=True):
        shape("plane", pane, at, turn, 0.9)
        shape("uv_sphere", pane, at - (0, 0, 1.3), size=0.5)
    assert_cells_alike(cases, both(), 0.03, 2)
