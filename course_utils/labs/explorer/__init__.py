"""Lesson 09: choose a file and its columns.

`picker` chooses the file, `contents` shows what was read, `analysis` draws the result, and `recipe`
writes the code that repeats it.
"""

from .lab import Explorer

__all__ = ["Explorer"]
