"""The site's own words. Their translations are in locale/, keyed by the English."""

import functools

from babel.messages.pofile import read_po

from . import WEB

SENTENCES = {
    # The front page
    "title": "PCA and regression by gradient steps",
    "welcome": (
        "These lessons build **PCA by gradient ascent** and **linear regression by gradient "
        "descent** from scratch. You drag, and the figures follow at once. The exercises tell you "
        "which mistake you made. You need some Python and numpy; the calculus is taught as you go."
    ),
    "try_it": (
        "Here a line is finding its data. Drag the ring, and then raise **eta** until the descent"
        " breaks. [Lesson 06]({link}) works out exactly where it will."
    ),
    "begin": "Start with lesson 00",
    "nothing_to_install": (
        "There is nothing to install: the labs and the exercises run in your browser, and your "
        "answers stay there. To change and run every cell, [take the course in JupyterLab]({link})."
    ),
    "lessons": "Lessons",
    "answers": "Answers to the open problems",
    "manual": "The manual",
    "about": "About the project",
    "this_folder": (
        'This page is the README of <a href="{source}">the project\'s source</a>. If you only want'
        " to take the course, see [Installing the course](install.md)."
    ),
    "licences": "Licences",
    # The theme's, which Sphinx cannot translate by itself
    "on_this_page": "On this page",
    "back_to_top": "Back to top",
    "previous": "Previous",
    "next": "Next",
    "home": "Home",
    # A lesson
    "live_page": (
        "Here any lab starts by itself, and you can type in each cell that has a Run button. "
        "The others show their stored output: to change and run those, [use JupyterLab]({link})."
    ),
    "still_page": (
        "The cells on this page show their stored output. To change and run them, "
        "[use JupyterLab]({link})."
    ),
    "download": "Download as a notebook",
    "keeping": (
        "to save your answers. They live only in this browser, which may clear them: Safari does "
        "after seven days without a visit."
    ),
    "download_failed": "The notebook could not be downloaded. Check your connection.",
    "no_script": "The labs and exercises need JavaScript, which is switched off.",
    "widget": "This is only a picture. Its controls need JupyterLab.",
    "spare": (
        "This cell has numpy, and the functions and small tables from above. It has no "
        "matplotlib, ipywidgets, pandas or scikit-learn. Print what you would plot, or download "
        "the notebook from the top of the page: your work goes with it."
    ),
    "show_code": "Show the code that draws this",
    "hide_code": "Hide the code",
    # The cell that opens a downloaded lesson
    "run_first": (
        "Run this first. If the course's helper is missing, it installs it from the website."
    ),
    "out_of_reach": (
        "If pip cannot fetch that file, put a copy beside this notebook, and give only its name "
        "below."
    ),
    "installed": (
        "Installed. If a lab shows no sliders, save, reload this page, and restart the kernel."
    ),
    "own_language": "The feedback and the figures speak this lesson's language.",
    # Python
    "loading": "Python is loading: {percent}%",
    "starting": "Python is starting…",
    "failed": "Python could not be loaded. Check your connection, and reload the page.",
    "running": "Running…",
    "stopped": "Your code was stopped, and Python has been restarted. Your answers are safe.",
    "too_slow": (
        "Your code ran for {seconds} seconds without ending, so Python has been restarted. Look "
        "for a loop that never ends. Your answers are safe."
    ),
    "crashed": "Python crashed, and has been restarted. Your answers are safe.",
    "out_of_memory": (
        "Your code used up all the memory, so Python has been restarted. Look for a loop that "
        "keeps adding to a list. Your answers are safe."
    ),
    "not_here": "Here Python has numpy and the course's mathematics. {name} needs JupyterLab.",
    # An editor
    "editor": "Python code. Shift+Enter runs it. Press Escape and then Tab to leave.",
    "not_run": "This code has not been run as it now stands. Press Run.",
    "run": "Run",
    "stop": "Stop",
    "shortcut": "or press Shift+Enter",
    "start_again": "Start again",
    "start_again_question": "Replace your code with the lesson's?",
    "not_saved": "This browser will not keep your answers. Download the notebook to keep them.",
    # A lab
    "play": "Play",
    "pause": "Pause",
    "reset": "Reset",
    "full_screen": "Full screen",
    "no_run": "The lab has stopped. Mend the code above, and press Run.",
    "no_lab": "To change the lab, end the cell with a call of {name}.",
    "fixed_argument": "To give this lab another {name}, use JupyterLab.",
    "your_contours": "The contours of your J",
    "your_curve": "Does the loss fall?",
    "step_axis": "step (log scale)",
}


@functools.cache
def sentences(code: str) -> dict[str, str]:
    """In one language. A sentence with no translation stays in English, and is listed."""
    if code == "en":
        return SENTENCES
    with (WEB / "locale" / f"{code}.po").open("rb") as file:
        translations = {message.id: str(message.string) for message in read_po(file)}
    for text in SENTENCES.values():
        if not translations.get(text):
            print(f"Left in English, for web/locale/{code}.po: {text!r}")
    return {name: translations.get(text) or text for name, text in SENTENCES.items()}
