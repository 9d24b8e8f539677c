"""Reads a USD stage into a scene, in the process of `_reader`. docs/reference/usd.md says what is read, and how.

USD multiplies a row vector by a matrix. Here matrices are numpy arrays that multiply a column, as the scene's do.
"""
