"""The Python that runs in the browser. It needs numpy alone.

lesson.py     answers the page's requests
cells.py      what the build keeps of each cell, and how a cell is run
lab.py        a lab's settings, and the events that change them
lab_call.py   the model that an edited lab cell asks for
landscape.py  the still picture for a learner's own loss
"""
