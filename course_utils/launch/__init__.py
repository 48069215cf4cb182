"""The gradient-course command.

command     what the words on the command line mean
copies      the learner's folder of lessons
server      JupyterLab, set up for the labs
connection  the link between its page and the kernel
"""

from .command import main
from .connection import WidgetConnection
from .copies import lessons

__all__ = ["WidgetConnection", "lessons", "main"]
