"""Each lab question is read from its lesson, and its folded answer is held against the lab.

The lab is made by the lesson's own cell, with nothing else run. `says` finds words in the question
and its answer, and `shows` finds them in the lab's reading. In both, `#` stands for a number, which
is returned, and `...` for any words.
"""

import re
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest
from pytest import approx

from course_utils.datasets import cloud
from course_utils.labs.explorer import Explorer

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
NUMBER = r"([-−]?\d+(?:,\d{3})*(?:\.\d+)?(?:e-?\d+)?)"


def find(words, text):
    pattern = re.escape(words).replace(r"\#", NUMBER).replace(r"\.\.\.", ".*?")
    match = re.search(pattern, text, re.DOTALL)
    assert match, f"{words!r} is not in {text!r}"
    numbers = [float(n.replace(",", "").replace("−", "-")) for n in match.groups()]
    return numbers[0] if len(numbers) == 1 else numbers


def cells_of(lesson):
    (path,) = NOTEBOOKS.glob(f"{lesson}_*.ipynb")
    return nbformat.read(path, 4).cells


def lab_from(source):
    setup, _, last_line = source.rpartition("\n")
    exec(setup, scope := {})
    return eval(last_line, scope)


class Question:
    """The bold question that has these words, and the last lab before it."""

    def __init__(self, lesson, words):
        cells = cells_of(lesson)
        pattern = rf"(?m)^\*\*.*{re.escape(words)}.*\*\*\n\n<details(?s:.*?)</details>"
        (place,) = [i for i, cell in enumerate(cells) if re.search(pattern, cell.source)]
        self.text = re.search(pattern, cells[place].source)[0]
        self.code = [cell.source for cell in cells[:place] if cell.cell_type == "code"]
        self.source = next((code for code in self.code[::-1] if "_lab(" in code), "")
        self._lab = None

    @property
    def lab(self):
        if self._lab is None:
            self._lab = lab_from(self.source)
        return self._lab

    def run_cells(self):
        """For a question on a cell of plain code: the names that the lesson has made so far."""
        exec("\n".join(code for code in self.code if "interact(" not in code), scope := {})
        return scope

    def edit(self, old, new):
        assert old in self.source
        self.source, self._lab = self.source.replace(old, new), None

    def says(self, words):
        return find(words, self.text)

    def shows(self, words, **settings):
        self.lab.set(**settings)
        return find(words, self.lab.reading)


@pytest.fixture(autouse=True)
def no_windows(monkeypatch):
    monkeypatch.setattr(plt, "show", plt.close)


def test_00_a_small_eta_crawls():
    q = Question("00", "What does eta = 0.01")
    eta, steps, bottom = q.says("eta = # do...It crawls...after # of them...well short of #")
    assert 0 < q.shows("Still moving...θ = #", eta=eta, iterations=steps) < bottom - 0.5
    assert q.shows("θ = #", eta=0.5) == bottom


def test_00_a_large_eta_zigzags():
    q = Question("00", "What does eta = 0.9")
    large, small = q.says("eta = # do...jumps right over...as many steps as eta = #")
    assert q.shows("θ = #", eta=large, iterations=1) > 3
    steps = q.shows("Converged at step #", iterations=60)
    assert q.shows("Converged at step #", eta=small) == steps


def test_00_where_descent_stops_working():
    q = Question("00", "Where does it stop")
    eta, *ends, above = q.says("At eta = # it hops between # and # for ever. Above #...diverging")
    assert q.shows("hops between # and #", eta=eta) == ends
    assert above == eta
    q.shows("Diverging", eta=above + 0.05, iterations=60)


def test_00_a_straight_path():
    q = Question("00", "run straight")
    q.says("level with the bottom, or right above or below it...$b$ is put right first")
    assert q.shows("b = #", start_a=0, start_b=2, iterations=3) == 2
    assert q.shows("a = #", start_a=3, start_b=0) == 3
    a, b = q.shows("a = #, b = #", start_a=1, start_b=0)
    assert 2 - b < 3 - a


def test_00_the_steep_parameter_goes_wrong():
    q = Question("00", "goes wrong")
    steps, limit = q.says("iterations to #, and raise eta past #...The steep one, $b$")
    q.shows("Still moving", iterations=steps, eta=limit)
    q.shows("Diverging...b = 2", eta=limit + 0.01)


def test_01_the_line_follows_the_mean():
    q = Question("01", "What does the red line follow")
    q.says("The mean.")
    line, x1, x2 = q.shows("origin is at #°...mean is at (#, #)", shift_x1=60, shift_x2=-100)
    assert line == approx(np.degrees(np.arctan2(x2, x1)) % 180, abs=3)


def test_01_the_shift_that_demeans():
    q = Question("01", "Which shift")
    x1, x2 = q.says("$(#, #)$...the red line lies on the dashed one")
    line, spread = q.shows("at #°, and the spread is at #°...(0, 0)", shift_x1=x1, shift_x2=x2)
    assert line == spread


def test_01_right_by_luck():
    q = Question("01", "Set both shifts")
    shift = q.says("shifts to #...It looks right")
    line, spread = q.shows("at #°, and the spread is at #°", shift_x1=shift, shift_x2=shift)
    assert line == spread


def test_02_the_best_and_the_worst_direction():
    best, worst = Question("02", "most spread out"), Question("02", "worst direction")
    kept = [best.shows("keeps a variance of #", angle=angle) for angle in range(180)]
    assert best.says("At #°") == np.argmax(kept)
    assert worst.says("At #°, orthogonal") == np.argmin(kept)


def test_02_both_signs_score_the_same():
    q = Question("02", "score the same")
    one, other = (q.shows("variance of #", angle=a) for a in q.says("#° and #°...same line"))
    assert one == other


def test_02_the_correlation_changes_only_the_covariance():
    q = Question("02", "Set the correlation")
    none, negative = q.says("to #, and then to #...Only the two off the diagonal")
    variances = q.shows("variances are # and #")
    assert q.shows("are # and #...is #", correlation=none) == [*variances, 0]
    *after, covariance = q.shows("are # and #...is #", correlation=negative)
    assert after == variances and covariance < 0


def test_02_halving_a_spread():
    q = Question("02", "Halve the spread")
    wide, narrow = q.says("from # to #...to a quarter...covariance halves...does not move")
    before, after = (q.shows("are # and #...is #", spread_x1=it) for it in (wide, narrow))
    assert np.divide(after, before) == approx([1 / 4, 1, 1 / 2])


def test_02_too_small_a_nudge():
    q = Question("02", "all the way down")
    q.says("worse for both")
    good, tiny = (q.shows(": #...for f, and # for", epsilon=it) for it in (1e-4, 1e-14))
    assert np.less(tiny, good).all()


def test_02_too_large_a_nudge():
    q = Question("02", "Which of the two suffers")
    large = q.says("up to #...Only the cubic...each tenfold cut...gains two digits")
    of_f, of_cubic = np.transpose(
        [q.shows(": #...for f, and # for", epsilon=large / cut) for cut in (1, 10, 100)]
    )
    assert min(of_f) >= 10 and list(np.diff(of_cubic)) == [2, 2]


def test_02_a_quadratic_survives_any_nudge():
    q = Question("02", "not hurt by a huge nudge")
    safe = q.says("cancel exactly...`#` is a safe choice")
    assert q.shows(": #...for f", epsilon=1) >= 10
    assert min(q.shows(": #...for f, and # for", epsilon=safe)) >= 8


def test_03_the_arrows_line_up():
    q = Question("03", "line up")
    angles = q.says("Four times: at about #° and #°...longest, and at #° and #°...shortest")
    small, large = np.linalg.eigh(np.cov(cloud().T)).eigenvectors.T
    ends = [sorted(np.degrees(np.arctan2(*u[::-1])) % 180 + [0, 180]) for u in (large, small)]
    assert list(np.round(ends).ravel()) == angles
    for angle in np.ravel(ends):
        q.shows("line up", angle=angle)


def test_03_a_smaller_eta_needs_more_steps():
    q = Question("03", "ten times smaller")
    eta, slow, usual, tiny, steps = q.says("smaller, #...step #, where it took #. At #...all #")
    assert q.shows("Converged at step #", iterations=steps) == usual
    assert q.shows("Converged at step #", eta=eta) == slow
    assert q.shows("Still moving...keeps #%", eta=tiny) < 50


def test_03_the_other_way_round():
    q = Question("03", "move the start angle")
    before, after, *w = q.says("from #° to #°...ends at $(#, #)$")
    assert q.shows("w = (#, #)", iterations=500, start_angle=after) == w
    assert q.shows("w = (#, #)", start_angle=before) == list(np.negative(w))


def test_03_a_huge_eta_converges():
    q = Question("03", "a large eta diverged")
    eta = q.says("will eta = # do...It converges, faster")
    usual = q.shows("Converged at step #", iterations=500)
    assert q.shows("Converged at step #", eta=eta) < usual


def test_04_a_harmless_outlier():
    q = Question("04", "does no harm")
    for bearing in q.says("a bearing of #° or #°"):
        found, without = q.shows("is at #°...outlier at #°", bearing=bearing, distance=500)
        assert found == without


def test_04_the_line_holds_out_and_then_swings():
    q = Question("04", "turn steadily")
    bearing, near, far = q.says("at #°, and move it out from # to #...holds out, and then swings")
    found, without = q.shows("is at #°...outlier at #°", bearing=bearing, distance=near)
    assert found == approx(without, abs=2)
    assert q.shows("is at #°", distance=far) == approx(bearing, abs=2)


def test_04_one_step_is_enough_only_without_noise():
    clean, noisy = Question("04", "With no noise"), Question("04", "still enough")
    eta, steps = clean.says("eta to # and iterations to #...Almost exactly there")
    for noise, arrives in [(0, True), (noisy.says("noise to #...No."), False)]:
        end = clean.shows("Converged...line at #°", eta=eta, iterations=100, noise=noise)
        assert (clean.shows("line at #°", iterations=steps) == approx(end, abs=0.5)) == arrives


def test_04_noise_turns_the_answer():
    q = Question("04", "sweep the noise")
    steps, least, most, *angles = q.says("iterations to #...from # to #...up from #° to #°")
    assert [q.shows("line at #°", iterations=steps, noise=it) for it in (least, most)] == angles


def test_04a_the_line_stops_turning_first(capsys):
    q = Question("04a", "stop turning")
    q.says("Well before")
    scope, lines = q.run_cells(), []
    scope["plot_direction"] = lambda X, w: lines.append(w)
    capsys.readouterr()
    for iterations in range(101):
        scope["show"](1e-4, iterations)
    looks_still = np.argmax(np.abs(np.array(lines) - lines[-1]).max(axis=1) < 0.005)
    assert looks_still < capsys.readouterr().out.count("Not settled") / 2


def test_05_a_bowl_has_one_bottom():
    q = Question("05", "end anywhere else")
    steps = q.says("iterations to #...No. A bowl has one bottom")
    ends = [q.shows("Converged...loss #", iterations=steps, start_0=it) for it in (0, 3, 6)]
    assert len(set(ends)) == 1


def test_05_larger_steps_are_faster():
    q = Question("05", "it converges at step")
    eta, steps, *rest = q.says("eta = # it converges at step #. What about #, and #?...# and #.")
    for tried, needed in zip([eta, *rest[:2]], [steps, *rest[2:]], strict=True):
        assert q.shows("Converged at step #", iterations=2000, eta=tried) == needed


def test_05_up_to_a_limit():
    q = Question("05", "Is larger still better")
    for eta, steps in np.reshape(q.says("No. # needs # steps, and # needs #,"), (2, 2)):
        assert q.shows("Converged at step #", iterations=2000, eta=eta) == steps
    eta, limit = q.says("At # the zigzag grows...it is at #")
    assert q.shows("Diverging...eta > #", eta=eta) == limit


def test_05a_the_largest_eta_that_fits():
    q = Question("05a", "the largest eta")
    steps, eta, next_eta = q.says("iterations to #...</summary>\n\n#. Lesson...and at # the zigzag")
    scope = q.run_cells()
    X, y = scope["X"], scope["y"]
    fits = [scope["LinearRegression"]().fit_gd(X, y, it, n_iters=steps) for it in (eta, next_eta)]
    good, bad = (abs(np.mean(fit.predict(X) - y)) for fit in fits)
    assert good < 0.01 and bad > 0.5 and next_eta == approx(eta + 0.01)


def test_06_the_limit_is_set_by_the_walls():
    q = Question("06", "Does that limit move")
    limit = q.says("diverges above #, however narrow")
    for narrowness in (20, 100):
        q.shows("Plain descent: Converged", narrowness=narrowness, eta=limit - 0.1)
        q.shows("Plain descent: Diverging", eta=limit + 0.1)


def test_06_a_narrower_valley_takes_longer():
    q = Question("06", "How do the steps")
    widths, steps = q.says("narrowness to #, # and #"), q.says("takes #, # and # steps")
    assert [q.shows("descent: Converged at step #", narrowness=it) for it in widths] == steps


def test_06_the_last_point_has_the_longest_lever():
    q = Question("06", "tilts the line more")
    q.says("The last.")
    opening, slope = dict(q.lab.settings), q.shows("slope #")
    last, middle = (q.shows("slope #", **opening | {y: opening[y] + 2}) for y in ("y8", "y4"))
    assert abs(last - slope) > abs(middle - slope)


def test_06_more_momentum_is_not_always_better():
    q = Question("06", "always better")
    tried, steps = q.says("Try #, # and #"), q.says("No: they take #, # and # steps")
    assert [q.shows("momentum: Converged at step #", momentum=it) for it in tried] == steps


def test_06_who_wins_each_race():
    q = Question("06", "Who wins each race")
    bowl, valley, steps = q.says("to #, and then to #...plain descent wins...still moving after #")
    plain, momentum = q.shows("step #...step #", narrowness=bowl)
    assert plain < momentum
    assert q.shows("Still moving after #...momentum: Converged", narrowness=valley) == steps


def test_06_momentum_moves_the_limit():
    q = Question("06", "Who survives")
    eta, beta, limit = q.says("eta to #...Only momentum...beta = #$ that is #")
    q.shows("descent: Diverging...momentum: Converged", eta=eta, momentum=beta)
    q.shows("momentum: Converged", eta=limit - 0.1)
    q.shows("momentum: Diverging", eta=limit + 0.1)


RED_AND_GREEN = "The ... is # ...rows, it is # "  # how far each of lesson 07's runners is behind


def test_07_the_full_batch_overtakes():
    q = Question("07", "Who leads after thirty")
    steps = q.says("The red runner leads...iterations to #...The green one")
    assert np.less(*q.shows(RED_AND_GREEN))
    assert np.greater(*q.shows(RED_AND_GREEN, iterations=steps))


def test_07_decay_calms_or_stalls():
    q = Question("07", "add a decay")
    steps, decay, eta, too_much = q.says("With # iterations...of #...eta to # and the decay to #")
    q.says("ends on the minimum...stalls")
    assert q.shows("loss is #", iterations=steps, decay=decay) < 0.01
    assert q.shows("loss is #", eta=eta, decay=too_much) > 1


def test_07_one_row_needs_a_smaller_eta():
    q = Question("07", "Is it stable")
    eta, size, steps = q.says("eta = # was...batch size of #, over # iterations...No.")
    q.shows("Diverging", eta=eta, batch_size=size, iterations=steps)


def test_07_the_full_batch_climbs_higher():
    q = Question("07", "Who leads now")
    steps = q.says("iterations to #...The green runner, which has all but arrived")
    red, green = q.shows(RED_AND_GREEN, iterations=steps)
    assert green < 0.01 < red


def test_07_a_huge_step_is_safe_without_noise():
    q = Question("07", "Raise the batch size")
    size = q.says("batch size to #...converges in a few steps")
    assert q.shows("Converged at step #", batch_size=size) < 10


def test_07_speed_against_the_noise_floor():
    q = Question("07", "the lower floor")
    steps, *etas = q.says("and # iterations, compare eta = # with #")
    q.says("The larger gets near first, and the smaller ends lower")
    early, late = (
        [q.shows("variance is #", batch_size=1, iterations=n, eta=eta) for eta in sorted(etas)]
        for n in (steps / 10, steps)
    )
    assert np.greater(*early) and np.less(*late)


def test_08_the_best_view_faces_the_plane():
    q = Question("08", "Turn the cloud")
    q.says("Facing you")
    views = [
        q.shows("shows #%...you are #°", turn=turn, tilt=tilt)
        for turn in range(0, 360, 30)
        for tilt in (-40, 0, 40)
    ]
    assert max(views) == min(views, key=lambda view: view[1])


def test_08_no_components_and_all_of_them():
    q = Question("08", "What do you see at")
    noise, none, every = q.says(
        "noise to #...At # every copy is the same...At # the copies are perfect"
    )
    assert q.shows("#%", noise=noise, k=none) == 0
    assert q.shows("and # after", k=every) == 0


@pytest.mark.parametrize(
    ("words", "answer"), [("still the best", "least at k = #"), ("rise or fall", "falls, to #")]
)
def test_08_the_best_k_for_some_noise(words, answer):
    q = Question("08", words)
    errors = [q.shows("and # after", noise=q.says("noise to #"), k=k) for k in range(65)]
    assert np.argmin(errors) == q.says(answer)


def test_08a_the_second_components_loadings(capsys):
    second, flipped = Question("08a", "Set `component`"), Question("08a", "a minus sign")
    scope, cell = second.run_cells(), second.code[-1]
    cell = cell.replace("component = 1", f"component = {second.says('`component` to #'):g}")
    capsys.readouterr()
    exec(cell, scope)
    shown = find("#  color_intensity\n#  alcohol", capsys.readouterr().out)
    assert second.says("Hardly at all...colour intensity, at #, and alcohol, at #") == shown
    assert abs(scope["loadings"][scope["wine"].feature_names.index("flavanoids")]) < 0.05
    exec(cell.replace("W[component - 1]", "-W[component - 1]"), scope)
    assert flipped.says("intensity has $#$") == find("#  color", capsys.readouterr().out)


def test_09_two_features_carry_most():
    q, explorer = Question("09", "as features"), Explorer()
    every, two = q.says("falls from # to #")
    assert find("R² = #", explorer.summary) == every
    explorer.features.value = re.findall("`(.*?)`", q.text)
    assert find("R² = #", explorer.summary) == two


def test_09_standardising_changes_only_the_pca():
    q, explorer = Question("09", "Which panels change"), Explorer()
    q.says("Only the left one")
    kept, score = find("keeps #%...R² = #", explorer.summary)
    explorer.scale.value = False
    assert find("keeps #%", explorer.summary) > kept and find("R² = #", explorer.summary) == score


def test_09_an_easy_target():
    q, explorer = Question("09", "so easy to predict"), Explorer()
    q.says("A very high $R^2$")
    explorer.target.value = re.search("`(.*?)`", q.text)[1]
    assert find("R² = #", explorer.summary) > 0.95


def test_09_scaled_columns_descend_faster():
    q = Question("09", "How near the least loss")
    steps, scaled, least, raw = q.says("iterations to #...arrives: #, where the least is #...at #")
    assert q.shows("loss is #...is #", iterations=steps) == approx([scaled, least], abs=0.5)
    q.edit("X=features", "X=chosen.X")
    assert q.shows("loss is #", iterations=steps) == approx(raw, abs=0.5)


def test_09_the_ascent_takes_the_same_columns():
    q = Question("09", "watch PCA climb")
    q.says("Yes...first two components")
    q.edit("descent_lab(X=features, y=chosen.y)", "\n".join(re.findall("`(.*?)`", q.text)))
    q.shows("components")


def test_10_the_start_decides_the_valley():
    q = Question("10", "What decides where")
    crest = q.says("theta_0 = #$...right-hand valley is a **local minimum**")
    assert q.shows("local minimum...θ = (#", iterations=500, start_0=crest + 0.1) > crest
    assert q.shows("to a minimum...θ = (#", start_0=crest - 0.1) < crest


def test_10_momentum_may_escape():
    q = Question("10", "Can the run escape")
    steps, lucky, unlucky = q.says(
        "iterations to #...Yes, at # it rolls through...at # it rolls back"
    )
    q.shows("to a minimum", iterations=steps, momentum=lucky)
    q.shows("local minimum", momentum=unlucky)


def test_10_a_saddle():
    q = Question("10", "right on the crest")
    a, b, *end = q.says("start to `(#, #)`...to $(#, #)$, which is a **saddle**")
    q.edit("(1.7, 1.2)", f"({a}, {b})")
    assert q.shows("saddle...θ = (#, #)", iterations=500) == end


def test_10_the_absolute_error_jitters():
    q = Question("10", "Does it ever converge")
    eta, steps = q.says("eta to #, and iterations to #...No, it jitters")
    q.shows("Jittering", eta=eta, iterations=steps)


def test_10_the_cross_entropy_has_one_valley():
    q = Question("10", "How many valleys")
    steps = q.says("iterations to #...One:")
    ends = [q.shows("J = #", iterations=steps, start_0=it) for it in (-7, -2, 2)]
    assert np.ptp(ends) < 0.005


def test_10_both_remedies_work():
    q = Question("10", "remedies can you try")
    momentum = q.says("both work...momentum to #, and it converges...`hours - hours.mean()`")
    q.edit("return ...", "return students.T @ (1 / (1 + np.exp(-students @ theta)) - passed) / 12")
    q.shows("Still moving", iterations=500)
    q.shows("Converged...agrees with", momentum=momentum)
    q.edit("np.ones(12), hours]", "np.ones(12), hours - hours.mean()]")
    q.shows("Converged", iterations=500)


@pytest.mark.parametrize(
    ("lesson", "steps", "claim", "shown"),
    [
        ("03", 500, "It will still arrive", "Your gradient...(0.78"),
        ("05", 2000, "can tilt but never rise", "Your gradient...(0, 5.97)"),
    ],
)
def test_a_wrong_gradient_does_what_the_text_says(lesson, steps, claim, shown):
    sources = [cell.source for cell in cells_of(lesson)]
    (place,) = [i for i, source in enumerate(sources) if "_lab(my_gradient" in source]
    assert claim in sources[place - 1]
    lab = lab_from(sources[place])
    lab.set(iterations=steps)
    find(shown, lab.reading)
