# SPDX-License-Identifier: GPL-3.0-or-later
"""From Blender's evaluated scene to an `angara.Scene`."""
