"""Every exercise: the stub, the solution, another right answer, and each known mistake."""

import math

import numpy as np
import pytest

from course_utils.exercises import EXERCISES, exercise, progress

m = 100  # as lesson 02 leaves it


def dot(a, b):
    return sum(p * q for p, q in zip(a, b, strict=True))


def my_ascent(gradient, start, eta):
    v = list(start)
    while True:
        v = [entry / math.hypot(*v) for entry in v]
        yield v
        v = [entry + eta * slope for entry, slope in zip(v, gradient(v), strict=True)]


def my_descent(gradient, start, eta):
    theta = start.copy()
    for _ in range(1000):
        yield theta.copy()
        theta -= eta * gradient(theta)


def my_gradient(theta, X_b, y):
    errors = [dot(row, theta) - target for row, target in zip(X_b, y, strict=True)]
    return [2 * dot(column, errors) / len(y) for column in X_b.T]


def my_oja(w, x, eta):
    v = (np.eye(len(w)) + 2 * eta * np.outer(x, x)) @ w
    return tuple(v / math.sqrt(dot(v, v)))


OTHER_WAYS = {
    "step_downhill": lambda a, b, c: -b * c + a,
    "perfect_eta": 3 / 6,
    "first_row": (1 - 9 / 3, 10 - 90 / 3),
    "demean": lambda X: [[v - np.mean(X[:, j]) for j, v in enumerate(row)] for row in X],
    "projected_variance": lambda w, X: np.einsum("j,ij,ik,k", w, X, X, w) / len(X),
    "doubled_w": 2.0**2,
    "variance_gradient": lambda w, X: list(2 * np.cov(X.T, bias=True) @ w),
    "one_ascent_step": np.array([3, 4]) / 5,
    "ascent_steps": my_ascent,
    "line_direction": [math.cos(math.atan(0.75)), math.sin(math.atan(0.75))],
    "shrunk_gradient": 1e3**2,
    "eta_for": lambda X: 1 / np.trace(np.cov(X.T, bias=True)),
    "mse": lambda t, X, y: np.linalg.norm(y - X.dot(t)) ** 2 / y.size,
    "mse_gradient": my_gradient,
    "descent_steps": my_descent,
    "hessian": lambda X: 2 * np.mean([np.outer(row, row) for row in X], axis=0),
    "edge": np.float32(2 / 8),
    "momentum_step": lambda s, g, eta, beta: np.array([beta, -eta]) @ [s, g],
    "rows_gradient": lambda t, X, y, rows: my_gradient(t, X[rows], y[rows]),
    "steps_in_epochs": 3 * 1000 / 50,
    "oja_step": my_oja,
    "deflate": lambda X, w: X @ (np.eye(len(w)) - np.outer(w, w)),
    "rebuild": lambda Z, W, mean: [mean + dot(z, W) for z in Z],
    "choose_k": np.int64(3),
    "r_squared": lambda y, p: 1 - np.mean((p - y) ** 2) / np.var(y),
    "new_units": 50 / 100,
}


def returns_dots(*arguments):
    return ...


def yields_dots(*arguments):
    yield ...


def passes(*arguments):
    pass


def unimplemented(*arguments):
    raise NotImplementedError


@pytest.mark.parametrize("name", EXERCISES)
class TestEveryExercise:
    def test_a_stub_is_not_attempted(self, name):
        functions = [returns_dots, passes, unimplemented] + [yields_dots] * name.endswith("_steps")
        for stub in [..., *(functions if exercise(name).cases else [])]:
            feedback = exercise(name).check(stub)
            assert (feedback.status, feedback.passed) == ("Not attempted yet", False)

    def test_the_solution_as_shown_passes(self, name):
        shown, scope = exercise(name).solution().detail, {"np": np}
        if exercise(name).cases:
            exec(shown, scope)
        assert exercise(name).check(scope.get(name) or eval(shown)).passed

    def test_another_right_answer_passes(self, name):
        assert exercise(name).check(OTHER_WAYS[name]).passed

    def test_each_mistake_gets_its_own_diagnosis(self, name):
        mistakes = exercise(name).mistakes
        assert [exercise(name).check(wrong).message for wrong in mistakes.values()] == [*mistakes]

    def test_nonsense_is_feedback(self, name):
        answers = ["text", None, {}, [[1], [2, 3]], print, exit_now, lambda *_: "a", lambda *_: []]
        answers += [lambda *_: np.nan, lambda *_: 1j, lambda: 1, lambda *_: [[1], [2, 3]]]
        assert {exercise(name).check(answer).status for answer in answers} == {"Not yet"}

    def test_each_hint_is_new(self, name):
        exercise(name).hints_given = 0
        hints = [exercise(name).hint().message for _ in range(5)]
        assert len(set(hints)) == len(exercise(name).hints) >= 2


def exit_now(*arguments):
    raise SystemExit


def demean_in_place(X):
    X -= X.mean(axis=0)
    return X


def no_return(X):
    X - X.mean(axis=0)


def column_one(theta, X_b, y):
    errors = X_b @ theta - y
    return 2 * np.array([errors.sum()] + [errors @ X_b[:, 1] for _ in theta[1:]]) / len(y)


def loop(rule):
    def steps(gradient, start, eta):
        w = start / np.linalg.norm(start)
        while True:
            yield w
            w = rule(w, eta * gradient(w))

    return steps


def unit(v):
    return v / np.linalg.norm(v)


def overwrites(gradient, start, eta):
    theta = start.copy()
    while True:
        yield theta
        theta -= eta * gradient(theta)


def never_yields(gradient, start, eta):
    while True:
        start = start - eta * gradient(start)


@pytest.mark.parametrize(
    ("name", "answer", "words"),
    [
        ("demean", lambda X: X - np.mean(X, 1), "wrong axis"),
        ("demean", lambda X: (X.T - X.T.mean(0)).T, "wrong axis"),
        ("demean", lambda X: X - np.average(X), "of everything"),
        ("demean", demean_in_place, "in place"),
        ("demean", no_return, "forget `return`"),
        ("projected_variance", lambda w, X: sum(X.dot(w) ** 2), "did not divide by m"),
        ("projected_variance", lambda w, X: np.var(X @ w, ddof=1), "m - 1"),
        ("variance_gradient", lambda w, X: X.T @ X @ w / len(X), "1/2 times"),
        ("variance_gradient", lambda w, X: X.T @ X @ w, "did not divide by m"),
        ("mse", lambda t, X, y: np.mean((X @ t - y.reshape(-1, 1)) ** 2), "broadcast"),
        ("mse", lambda t, X, y: 3 * np.mean((X @ t - y) ** 2), "3 times"),
        ("mse_gradient", lambda t, X, y: 2 * (y - X @ t) @ X / len(y), "sign is flipped"),
        ("mse_gradient", lambda t, X, y: 2 * X.T @ (X @ t - y[:, None]) / len(y), "broadcast"),
        ("mse_gradient", column_one, "column 1"),
        ("ascent_steps", loop(lambda w, step: w + step), "renormalise"),
        ("ascent_steps", loop(lambda w, step: unit(w - step)), "wrong way"),
        ("ascent_steps", loop(lambda w, step: unit(w + step / 2)), "half as long"),
        ("descent_steps", overwrites, "in place"),
        ("descent_steps", never_yields, "never ends"),
        ("descent_steps", lambda g, start, eta: start - eta * g(start, start), "only the point"),
        ("descent_steps", lambda g, start, eta: start - eta * g, "Call it"),
        ("variance_gradient", lambda w, X: 2 / m * X.T @ (X @ w), "reads `m` from the notebook"),
        ("variance_gradient", lambda w, X: 2 * X @ (X @ w) / len(X), "needs .T"),
        ("projected_variance", lambda w, X: np.mean((X @ w) ^ 2), "not ^"),
        ("projected_variance", lambda w, X: (X @ w) ** 2, "a single number"),
        ("rebuild", lambda Z, W, mean: Z * W + mean, "the matrix product is @"),
        ("step_downhill", lambda theta, slope, eta: theta - eta * 2 * (theta - 3), "differ"),
    ],
)
def test_classic_mistakes_as_learners_write_them(name, answer, words):
    feedback = exercise(name).check(answer)
    assert not feedback.passed
    assert words in repr(feedback)


def test_an_unknown_mistake_shows_the_smallest_failing_input():
    X = exercise("demean").cases[1][0]
    feedback = exercise("demean").check(lambda X: X - X.mean(axis=0) + (X.shape[1] > 2))
    assert np.array2string(X[0], separator=", ") in feedback.detail
    assert ["expected", "got"] in [line.split() for line in feedback.detail.splitlines()]


def test_an_error_shows_the_learners_line_and_stays_text():
    def my_demean(X):
        return np.mean(X, axis=int("<b>"))

    feedback = exercise("demean").check(my_demean)
    assert 'return np.mean(X, axis=int("<b>"))' in feedback.detail
    assert "ValueError" in feedback.detail and "course_utils" not in feedback.detail
    assert "&lt;b&gt;" in feedback._repr_html_() and "'<b>" not in feedback._repr_html_()


def test_progress_follows_the_last_check():
    exercise("edge").check(0.25), exercise("choose_k").check(3), exercise("choose_k").check(2)
    assert repr(progress("edge", "choose_k")).splitlines() == [
        "Your checks. 1 of 2 passed.",
        "✓ edge: correct",
        "· choose_k: not yet",
    ]


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(ValueError, match="demean"):
        exercise("de-mean")
