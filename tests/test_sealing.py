"""A teacher's own exercises: what a check is worth, what it keeps back, and sealing."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from test_exercises import OTHER_WAYS, demean_in_place, no_return

from course_utils.exercises import EXERCISES, Exercise, exercise, progress
from course_utils.exercises.cases import tables
from course_utils.exercises.judging import ways_of

NOT_PLAIN = {"gradient_ascent", "gradient_descent", "linear_regression", "ascent_steps"}
NOT_PLAIN |= {"descent_steps", "pca_by_eigenvectors", "pca_class"}
CASES = [(X,) for X in tables()]


def spread(X):
    return X.var(axis=0).sum()  # private: worth 3 marks


def through_a_file(original, folder):
    original.seal(folder / "sealed.json")
    return Exercise.load(folder / "sealed.json")


def test_a_check_and_a_list_of_checks_are_true_only_if_they_passed():
    first, second = Exercise(spread, cases=CASES), Exercise(3)
    assert not first.check(np.var) and not first.check(...) and not progress(first)
    assert first.check(spread) and progress(first) and not progress(first, second)
    assert second.check(3) and progress(first, second)


@pytest.mark.parametrize("answer", [..., np.var, spread])
def test_a_teachers_solution_is_shown_only_if_they_ask(answer):
    own = Exercise(spread, cases=CASES)
    assert "axis=0" not in own.check(answer)._repr_html_() + own.solution()._repr_html_()
    shown = Exercise(spread, cases=CASES, show_solution=True).check(answer)._repr_html_()
    assert ("axis=0" in shown) == (answer is not ...)


def test_a_teachers_prediction_is_kept_back_too():
    own = Exercise(0.375, why="It is 3 / 8.")
    said = own.check(1)._repr_html_() + repr(own.solution()) + repr(own.hint())
    assert "375" not in said and "3 / 8" not in said


@pytest.mark.parametrize("name", sorted(EXERCISES.keys() - NOT_PLAIN))
def test_a_sealed_exercise_gives_the_same_feedback(name, tmp_path):
    original = exercise(name)
    loaded, right = through_a_file(original, tmp_path), original.right
    answers = [right, OTHER_WAYS[name], ..., "text", 7.25, no_return, demean_in_place]
    if original.cases:
        wrong = [way for ways in original.mistakes.values() for way in ways_of(ways)]
        answers += [*wrong, lambda *case: -np.array(wrong[0](*case))]
        answers += [lambda *case: 3 * np.array(right(*case)), lambda *case: np.sin(right(*case))]
    else:
        answers += original.mistakes.values()
    for answer in answers:
        ours, theirs = original.check(answer), loaded.check(answer)
        assert (repr(theirs), bool(theirs)) == (repr(ours), bool(ours))
        assert theirs.folded == tuple(fold for fold in ours.folded if fold.status != "Solution")


@pytest.mark.parametrize("name", sorted(NOT_PLAIN))
def test_a_class_a_generator_or_a_loop_of_ours_is_refused_by_name(name, tmp_path):
    with pytest.raises(ValueError, match=f"{exercise(name).name} cannot be sealed"):
        exercise(name).seal(tmp_path / "sealed.json")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("right", "case", "cause"),
    [
        (lambda f: f(1), (np.cos,), "not <ufunc 'cos'>"),
        (lambda z: abs(z), (np.array([1j]),), r"not array\(\[0.\+1.j\]\)"),
        (lambda X: X.mean(axis=5), CASES[0], "own answer gives no numbers.*axis 5"),
        (no_return, CASES[0], "own answer gives no numbers.*None"),
        (lambda X: np.random.rand(), CASES[0], "own right answer would fail"),
        (lambda X, at: X[at], (np.eye(2), (0, 1)), "own right answer would fail"),
    ],
)
def test_what_would_not_come_back_the_same_is_refused(right, case, cause, tmp_path):
    (path := tmp_path / "sealed.json").write_text("last week's")
    with pytest.raises(ValueError, match=cause):
        Exercise(right, cases=[case]).seal(path)
    assert path.read_text() == "last week's"


def test_the_file_is_strict_json_with_a_version_and_no_code(tmp_path):
    mistakes = {"NaN": lambda X: np.sqrt(-spread(X)), "inf": lambda X: spread(X) / 0}
    loaded = through_a_file(Exercise(spread, mistakes=mistakes, cases=CASES), tmp_path)
    text = (tmp_path / "sealed.json").read_text()
    assert json.loads(text, parse_constant=pytest.fail)["format"] == 1
    assert "private" not in text and "axis" not in text
    assert loaded.check(lambda X: np.inf).message == "inf"


def test_another_right_answer_is_sealed_too(tmp_path):
    own = Exercise(spread, cases=CASES, also_right=[lambda X: np.trace(np.cov(X.T))])
    assert through_a_file(own, tmp_path).check(lambda X: X.var(axis=0, ddof=1).sum())


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    path = tmp_path_factory.mktemp("sealed") / "spread.json"
    Exercise(spread, ["Add."], {"Use axis=0.": np.var}, CASES[:2]).seal(path)
    return path


@given(st.data())
def test_a_damaged_file_is_refused_or_says_just_the_same(whole, data):
    content = whole.read_bytes()
    start = data.draw(st.integers(0, len(content) - 1))
    end = data.draw(st.sampled_from([start + 1, start + 9, len(content)]))
    path = whole.with_name("damaged.json")
    path.write_bytes(content[:start] + data.draw(st.binary(max_size=2)) + content[end:])
    try:
        loaded = Exercise.load(path)
    except ValueError as error:
        assert str(error).startswith(f"{path} ")
    else:
        assert repr(loaded) == repr(Exercise.load(whole))


@pytest.mark.parametrize("text", ["", "[]", "3", "{}", '{"format": 1}', "<html>Log in</html>"])
def test_another_kind_of_file_is_refused(text, tmp_path):
    (path := tmp_path / "other.json").write_text(text)
    with pytest.raises(ValueError, match="other.json is damaged, edited, or not a sealed"):
        Exercise.load(path)


def test_a_later_format_asks_for_an_upgrade(whole, tmp_path):
    (path := tmp_path / "later.json").write_text(whole.read_text().replace('t": 1', 't": 2', 1))
    with pytest.raises(ValueError, match="format 2.*Upgrade"):
        Exercise.load(path)


def test_a_file_that_an_editor_saved_again_still_loads(whole, tmp_path):
    text = json.dumps(json.loads(whole.read_text()), indent=2, sort_keys=True)
    (path := tmp_path / "again.json").write_text(text, "utf-8-sig", newline="\r\n")
    assert Exercise.load(path).check(np.var).message == "Use axis=0."


def test_sealed_text_stays_text(tmp_path):
    text = "<img src=x> {0} $x$ 方差"
    own = Exercise(spread, [text], {text: np.var}, CASES, why=text, name=text)
    loaded = through_a_file(own, tmp_path)
    for feedback in [loaded.check(np.var), loaded.check(spread), loaded.hint(), progress(loaded)]:
        assert "&lt;img src=x&gt; {0} $x$ 方差" in feedback._repr_html_()
        assert "<img" not in feedback._repr_html_()
