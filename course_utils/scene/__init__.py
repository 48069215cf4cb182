"""A lab without its window: settings in, SVG and a reading out. It needs numpy alone.

model.py     what a lab computes
controls.py  its settings, and the handles that change them
layout.py    where a model's marks go in the picture, and how they look
overlay.py   shapes as compact SVG
geometry.py  arrows, rings and rotations, as rows of points
"""
