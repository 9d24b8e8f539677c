"""Writes IES LM-63 files."""

VERTICAL = range(0, 181, 15)
BOTH_SIDES = range(-90, 91, 15)


def ies_text(candela, vertical=VERTICAL, horizontal=(0,), kind=1, multiplier=1, ballast="1 1", head="", tilt="NONE"):
    """`candela` is a function of the vertical and the horizontal angle. The kinds 1, 2 and 3 are types C, B and A."""
    lines = [
        head or "IESNA:LM-63-2002\n[MANUFAC] Angara",
        f"TILT={tilt}",
        f"1 -1 {multiplier} {len(vertical)} {len(horizontal)} {kind} 2 0 0 0",
        f"{ballast} 10",
        *(" ".join(map(str, angles)) for angles in (vertical, horizontal)),
        *(" ".join(str(candela(v, h)) for v in vertical) for h in horizontal),
    ]
    return "\n".join(lines) + "\n"
