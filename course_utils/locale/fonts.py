"""A font for Chinese, behind matplotlib's own. `matplotlibrc` lists those that systems ship."""

import functools
import re
import sys
import warnings

import matplotlib
from matplotlib import font_manager

from . import HERE, _

CHINESE = re.compile("[\u4e00-\u9fff]")


@functools.cache
def chinese_font() -> str | None:
    listed = matplotlib.rc_params_from_file(HERE / "matplotlibrc", use_default_template=False)
    installed = font_manager.get_font_names()
    chinese = listed["font.sans-serif"][:-1]  # the last is matplotlib's own
    return next((family for family in chinese if family in installed), None)


def fall_back_on_chinese_font() -> None:
    """Whatever fonts the notebook has chosen stay in front."""
    families, font = matplotlib.rcParams["font.family"], chinese_font()
    if font and font not in families:
        matplotlib.rcParams["font.family"] = [*families, font]


@functools.cache  # so that it is said once
def say_what_to_install() -> None:
    """One line, in place of matplotlib's warning for each character."""
    warnings.filterwarnings("ignore", r"Glyph \d+ .*(CJK|IDEOGRAPHIC|FULLWIDTH).* missing from")
    advice = _(
        "Figures need a Chinese font: install Noto Sans CJK (on Debian or Ubuntu, fonts-noto-cjk), "
        "delete the folder {cache}, and start again.",
        cache=matplotlib.get_cachedir(),
    )
    print(advice, file=sys.stderr)
