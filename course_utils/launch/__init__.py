"""The gradient-course command.

command   what the words on the command line mean
copies    the learner's folder of lessons
server    JupyterLab, set up for the labs
"""

from .command import main
from .copies import lessons
from .server import WidgetConnection

__all__ = ["WidgetConnection", "lessons", "main"]
