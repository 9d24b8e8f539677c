# SPDX-License-Identifier: GPL-3.0-or-later
"""From Cycles' node trees to Angara's graphs and materials."""
