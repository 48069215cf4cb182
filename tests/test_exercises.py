"""Every exercise: the stub, the solution, another right answer, and each known mistake."""

import itertools
import math
import re
import subprocess
import sys
import textwrap
import threading

import numpy as np
import pytest

from course_utils import guarded, regression
from course_utils.exercises import EXERCISES, Exercise, exercise, progress
from course_utils.optimize import numerical_gradient

m, X, X_b, y = 100, np.ones((100, 1)), np.ones((100, 2)), np.ones(100)  # as a lesson leaves them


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
    while True:
        yield theta.copy()
        theta -= eta * gradient(theta)


def my_gradient(theta, X_b, y):
    errors = [dot(row, theta) - target for row, target in zip(X_b, y, strict=True)]
    return [2 * dot(column, errors) / len(y) for column in X_b.T]


def my_oja(w, x, eta):
    v = (np.eye(len(w)) + 2 * eta * np.outer(x, x)) @ w
    return tuple(v / math.sqrt(dot(v, v)))


def my_gradient_ascent(df, X, initial_w, eta, n_iters, epsilon):
    w = unit(initial_w)
    for _ in range(int(n_iters)):
        new = unit(w + eta * df(w, X))
        if abs(np.var(X @ new) - np.var(X @ w)) <= epsilon:
            break  # and the last, tiny step is not kept
        w = new
    return list(w)


def my_gradient_descent(X_b, y, initial_theta, eta, n_iters, epsilon=1e-8):
    theta, losses = initial_theta.copy(), []
    while True:
        losses.append(np.linalg.norm(X_b @ theta - y) ** 2 / len(y))
        if len(losses) > n_iters or (len(losses) > 1 and abs(losses[-2] - losses[-1]) < epsilon):
            return theta
        theta -= eta * np.array(my_gradient(theta, X_b, y))


class MyModel:
    def __init__(self):
        self.intercept_ = self.coef_ = None

    def fit_gd(self, X, y, eta=0.01, n_iters=1e4):
        ones_last = np.c_[X, np.ones(len(X))]
        theta = my_gradient_descent(ones_last, y, np.zeros(X.shape[1] + 1), eta, n_iters)
        *self.coef_, self.intercept_ = theta
        return self

    def predict(self, X):
        return [self.intercept_ + dot(row, self.coef_) for row in X]


def my_sgd(X_b, y, initial_theta, eta, batch_size, orders):
    theta = initial_theta.copy()
    for order in orders:
        waiting = list(order)
        while waiting:
            batch, waiting = waiting[:batch_size], waiting[batch_size:]
            theta -= eta * np.array(my_gradient(theta, X_b[batch], y[batch]))
    return theta


def my_adam(theta, g, v, s, t, eta):
    v, s = v + (g - v) / 10, s + (g * g - s) / 1000
    rate = eta * math.sqrt(1 - 0.999**t) / (1 - 0.9**t)
    return [theta - rate * v / (s**0.5 + 1e-8), v, s]


class MyPCA:
    """With lesson 04a's loop, from any start, and so with either sign."""

    def __init__(self, k):
        self.k = k

    def fit(self, X):
        self.centre, self.components_ = X.mean(axis=0), []
        X = X - self.centre
        for _ in range(self.k):
            start = np.random.default_rng(len(X)).normal(size=X.shape[1])
            w = my_gradient_ascent(lambda w, X: 2 * X.T @ X @ w / len(X), X, start, 1e-3, 1e4, 1e-8)
            self.components_.append(w)
            X = OTHER_WAYS["deflate"](X, w)
        return self

    def transform(self, X):
        return [[dot(x - self.centre, w) for w in self.components_] for x in X]

    def inverse_transform(self, Z):
        return [self.centre + dot(z, np.array(self.components_)) for z in Z]


OTHER_WAYS = {
    "sgd": my_sgd,
    "adam_step": my_adam,
    "covariance_matrix": lambda X: np.cov(X, rowvar=False, bias=True),
    "pca_by_eigenvectors": lambda X, k: -np.linalg.svd(X - X.mean(axis=0)).Vh[:k],
    "pca_class": MyPCA,
    "gradient_ascent": my_gradient_ascent,
    "gradient_descent": my_gradient_descent,
    "linear_regression": MyModel,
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
    "ridge_gradient": lambda t, X, y, alpha: numerical_gradient(
        lambda t: np.mean((X @ t - y) ** 2) + alpha * t[1:] @ t[1:], t
    ),
    "logistic_gradient": lambda t, X, y: numerical_gradient(
        lambda t: np.mean(np.logaddexp(0, X @ t) - y * (X @ t)), t
    ),
}


def returns_dots(*arguments):
    return ...


def attempt(*arguments):
    return "wrong"


def yields_dots(*arguments):
    yield ...


def passes(*arguments):
    pass


def unimplemented(*arguments):
    raise NotImplementedError


class Stub:
    def fit_gd(self, X, y, eta, n_iters):
        return ...

    def predict(self, X):
        return ...


@pytest.mark.parametrize("name", EXERCISES)
class TestEveryExercise:
    def test_a_stub_is_not_attempted(self, name):
        functions = [returns_dots, passes, unimplemented]
        if name.endswith("_steps"):
            functions.append(yields_dots)
        if name == "linear_regression":
            functions.append(Stub)
        for stub in [..., *(functions if exercise(name).cases else [])]:
            feedback = exercise(name).check(stub)
            assert (feedback.status, feedback.passed) == ("Not attempted yet", False)
            assert not feedback and [it.message for it in feedback.folded] == exercise(name).hints

    def test_the_solution_passes_when_pasted_over_the_answer(self, name):
        scope = {"np": np}
        *hints, solution = exercise(name).check(attempt).folded
        exec(solution.detail if exercise(name).cases else f"attempt = {solution.detail}", scope)
        assert exercise(name).check(scope["attempt"])
        assert [hint.message for hint in hints] == exercise(name).hints
        assert "import" not in solution.detail and "Array" not in solution.detail

    def test_another_right_answer_passes(self, name):
        assert exercise(name).check(OTHER_WAYS[name]).passed

    def test_each_mistake_gets_its_own_diagnosis(self, name):
        for diagnosis, ways in exercise(name).mistakes.items():
            for wrong in ways if isinstance(ways, tuple) else [ways]:
                assert exercise(name).check(wrong).message == diagnosis

    def test_nonsense_is_feedback(self, name):
        answers = ["text", None, {}, [[1], [2, 3]], print, exit_now, lambda *_: "a", lambda *_: []]
        answers += [lambda *_: np.nan, lambda *_: 1j, lambda: 1, lambda *_: [[1], [2, 3]]]
        checks = [exercise(name).check(answer) for answer in answers]
        assert {(check.status, bool(check)) for check in checks} == {("Not yet", False)}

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


def spins(X):
    while True: pass  # fmt: skip  # noqa: E701


def swallows(X):
    while True:
        try:
            X = X + spins(X)
        except:  # noqa: E722
            continue


def one_by_one(gradient, start, eta):
    theta = start
    while True:
        yield theta
        theta = theta.copy()
        for j in range(len(theta)):
            theta[j] = theta[j] - eta * gradient(theta)[j]


def only_looks_renormalised(gradient, start, eta):
    w = start
    while True:
        yield unit(w)
        w = w + eta * gradient(w)


def ten_steps(gradient, start, eta):
    for _ in range(10):
        yield start
        start = start - eta * gradient(start)


def returns_the_answer(gradient, start, eta):
    for _ in range(100):
        start = unit(start + eta * gradient(start))
    return start


def edited(name, old, new):
    """The solution with one slip in it."""
    *_, solution = exercise(name).check(attempt).folded
    assert old in solution.detail
    exec(solution.detail.replace(old, new), scope := {"np": np})
    return scope["attempt"]


STEP = "theta = theta - eta * gradient"
EACH_J = (
    "theta = theta.copy(); [theta.__setitem__(j, theta[j] - eta * 2 * "
    "np.mean((X_b @ theta - y) * X_b[:, j])) for j in range(len(theta))]"
)
COLUMN_ONE = "X_b.T[np.minimum(range(len(theta)), 1)]"


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("gradient_ascent", "w = w / np.linalg.norm(w)", "pass", "Renormalise it"),
        ("gradient_ascent", "i_iter += 1", "pass", "ignores n_iters"),
        ("gradient_ascent", "< n_iters", "<= n_iters", "one step too many"),
        ("gradient_ascent", "break", "pass", "does not fire"),
        ("gradient_ascent", "w = w + eta", "w += eta", "does not fire"),
        ("gradient_ascent", "X @ last_w", "X @ w", "the point after one step"),
        ("gradient_ascent", "df(w, X)", "df(w)", "df(w, X)"),
        ("gradient_ascent", "while i_iter < n_iters", "for _ in range(n_iters)", "int(n_iters)"),
        ("gradient_descent", "X_b.T", COLUMN_ONE, "column 1"),
        ("gradient_descent", "< n_iters", "< 1e4", "ignores n_iters"),
        ("gradient_descent", "abs(change)", "change", "the point after one step"),
        ("gradient_descent", "abs(change)", "-change", "no abs()"),
        ("gradient_descent", "abs(change)", "np.linalg.norm(theta - last_theta)", "point moved"),
        ("gradient_descent", "i_iter += 1", "pass", "ignores n_iters"),
        ("gradient_ascent", "return w", "return w, i_iter", "and nothing else"),
        ("linear_regression", "zeros(X_b.shape[1])", "zeros(2)", "an entry for each column"),
        ("linear_regression", "np.ones(len(X)), X", "X", "column of ones"),
        ("gradient_descent", "< epsilon", "< 1e-8", "does not fire"),
        ("gradient_descent", "    return", "        return", "the point after one step"),
        ("gradient_descent", STEP, EACH_J, "before you take the next one's partial derivative"),
        ("gradient_descent", STEP, "theta -= eta * gradient", "initial_theta in place"),
        ("linear_regression", "return self\n", "pass\n", "`return self`"),
        ("linear_regression", "X_b.T", COLUMN_ONE, "column 1"),
        ("linear_regression", "int(n_iters)", "10_000", "ignores n_iters"),
        ("linear_regression", STEP, EACH_J, "before you take the next one's partial derivative"),
        ("linear_regression", "self.coef_ =", "coef_ =", "self.coef_"),
        ("linear_regression", "theta[1:]", "theta[1]", "all of theta but the intercept"),
        ("linear_regression", " + self.intercept_", "", "leaves out the intercept"),
        ("linear_regression", "predict(self, X)", "predict(X)", "`self`"),
        ("sgd", "/ len(rows)", "/ batch_size", "may be short"),
        ("sgd", "0, len(order),", "0, len(order) - batch_size + 1,", "leave out the last batch"),
        (
            "sgd",
            "order[start : start + batch_size]",
            "np.arange(len(y))[start:][:batch_size]",
            "stored",
        ),
        ("sgd", "    return", "        return", "only one epoch"),
        ("adam_step", "v_hat / (np.sqrt(s_hat)", "v / (np.sqrt(s)", "bias correction"),
        ("adam_step", "theta, v, s", "theta, v_hat, s_hat", "uncorrected"),
        ("pca_by_eigenvectors", "[::-1]", "", "smallest"),
        ("pca_by_eigenvectors", "[:, largest_first[:k]].T", "[largest_first[:k]]", "the columns"),
        ("pca_class", "return self\n", "pass\n", "`return self`"),
        ("pca_class", "= X - self.mean_,", "= X,", "did not demean"),
        ("pca_class", " - np.outer(left @ w, w)", "", "Deflate"),
        ("pca_class", "np.array(found)", "np.array(found).T", "a row for each component"),
        ("pca_class", "(X - self.mean_) @", "X @", "does not demean"),
        ("pca_class", "(X - self.mean_) @", "(X - X.mean(axis=0)) @", "own mean"),
        ("pca_class", " + self.mean_", "", "add the mean back"),
    ],
)
def test_one_slip_in_a_whole_program(name, old, new, words):
    feedback = exercise(name).check(edited(name, old, new))
    assert not feedback.passed
    assert words in feedback.message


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
        ("ascent_steps", loop(lambda w, step: w + step), "Renormalise it"),
        ("ascent_steps", loop(lambda w, step: unit(w - step)), "wrong way"),
        ("ascent_steps", loop(lambda w, step: unit(w + step / 2)), "half as long"),
        ("descent_steps", overwrites, "in place"),
        ("descent_steps", never_yields, "still running"),
        ("descent_steps", lambda g, start, eta: start - eta * g(start, start), "only the point"),
        ("descent_steps", lambda g, start, eta: start - eta * g, "Call it"),
        ("variance_gradient", lambda w, X: 2 / m * X.T @ (X @ w), "You divided by 100"),
        ("variance_gradient", lambda w, X: X.T @ (X @ w) / 50 / 3, "numbers differ"),
        ("variance_gradient", lambda w, X: 2 * X.T(X @ w) / len(X), "X.T @ (...)"),
        ("variance_gradient", lambda w, X: 2 * X.T @ X @ w[:, None] / len(X), "in a column"),
        ("projected_variance", lambda w, X: np.sum((X @ w) ** 2) / 100, "You divided by 100"),
        ("projected_variance", lambda w, X: np.mean(X @ w**2), "before it is squared"),
        ("mse", lambda t, X_b, y: np.sum((X_b @ t - y) ** 2) / len(t), "len(X_b)"),
        ("mse", lambda t, X_b, y: np.sum((X_b @ t - y) ** 2) / len(X), "len(X_b)"),
        ("mse", lambda t, X_b, _: np.mean((X_b @ t - y) ** 2), "reads `y` from the notebook"),
        ("hessian", lambda X_b: 2 * X_b.T @ X_b / len(X), "len(X_b)"),
        ("demean", lambda X: X - X.mean, "with brackets"),
        ("demean", lambda X: (X - X.mean(axis=0)).round, "with brackets"),
        ("demean", spins, "still running"),
        ("demean", swallows, "still running"),
        ("descent_steps", one_by_one, "before you take the next one's partial derivative"),
        ("descent_steps", ten_steps, "ends after 10 points"),
        ("descent_steps", lambda g, theta, eta: g(theta, X_b, y), "only the point"),
        ("ascent_steps", only_looks_renormalised, "Renormalise w itself"),
        ("ascent_steps", returns_the_answer, "asks for a generator"),
        ("momentum_step", lambda s, g, eta, beta: beta * s - 0.1 * g, "eta of your own"),
        ("r_squared", lambda y, p: abs(1 - np.mean((p - y) ** 2) / np.var(y)), "can be negative"),
        ("oja_step", lambda w, x, eta: unit(w + 2 * eta * abs(x @ w) * x), "numbers differ"),
        ("deflate", lambda X, w: X - np.sum(X @ w) * w, "sum of all the projections"),
        ("shrunk_gradient", (1, 000, 000), "commas"),
        ("shrunk_gradient", 10 ^ 6, "10^6"),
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


def written(code, name="answer", **notebook):
    exec(textwrap.dedent(code), scope := {"np": np} | notebook)
    return scope[name]


LESSONS_LOOP = """
    def answer(X_b, y, initial_theta, eta, n_iters, epsilon):
        theta = initial_theta
        i_iter = 0
        while i_iter < n_iters:
            last_theta = theta
            theta = theta - eta * mse_gradient(theta, X_b, y)
            if abs(mse(theta, X_b, y) - mse(last_theta, X_b, y)) < epsilon:
                break
            i_iter += 1
        return theta
"""
HELPERS = {"mse": regression.mse, "mse_gradient": regression.mse_gradient}


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("i_iter += 1", "pass", "ignores n_iters"),
        ("- eta *", "- eta / 3 *", "first part from ours at step 1: .* the step that differs"),
        ("- eta *", "- eta / (1 + i_iter // 2) *", "at step 3: .* the step that differs"),
        ("+= 1", "+= 2", "the stop that differs.* after step 2, .* after step 3"),
        ("< epsilon", "< 30 * epsilon", "the stop that differs"),
    ],
)
def test_a_loop_is_told_where_it_parts_from_ours(old, new, words):
    answer = written(LESSONS_LOOP.replace(old, new), **HELPERS)
    assert re.search(words, exercise("gradient_descent").check(answer).message)


def test_a_stop_may_compare_the_losses_before_two_steps():
    code = """
        def answer(X_b, y, theta, eta, n_iters, epsilon):
            last_loss = np.inf
            for _ in range(int(n_iters)):
                loss = mse(theta, X_b, y)
                theta = theta - eta * mse_gradient(theta, X_b, y)
                if abs(loss - last_loss) < epsilon:
                    break
                last_loss = loss
            return theta
    """
    assert exercise("gradient_descent").check(written(code, **HELPERS)).passed


def test_a_loop_that_never_stores_its_new_point_is_not_said_to_end():
    code = LESSONS_LOOP.replace("last_theta = theta", "theta = last_theta = initial_theta")
    message = exercise("gradient_descent").check(written(code, **HELPERS)).message
    assert "Does each step start from the point that the last one reached?" in message


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("yield theta", "yield", "hands out None"),
        ("yield theta", "yield 0, theta", "and nothing else"),
        ("- eta *", "- eta / 3 *", "first part from ours at step 1."),
        ("theta = start", "theta = start + 1", "first point is not ours"),
    ],
)
def test_one_slip_in_a_generator(old, new, words):
    assert words in exercise("descent_steps").check(edited("descent_steps", old, new)).message


def test_a_class_that_reads_the_notebooks_theta_is_told_so():
    code = """
        class answer:
            def fit_gd(self, X, y, eta, n_iters):
                self.intercept_, self.coef_ = theta[0], theta[1:]
                return self

            def predict(self, X):
                return X @ self.coef_ + self.intercept_
    """
    message = exercise("linear_regression").check(written(code, theta=np.ones(2))).message
    assert message.startswith("Your code reads `theta` from the notebook")


@pytest.mark.parametrize("notebook", [{}, {"mean": np.ones(2)}])
def test_a_numpy_function_without_np_is_told_so(notebook):
    answer = written("answer = lambda X: X - mean(X, axis=0)", **notebook)
    assert "np. in front" in exercise("demean").check(answer).message


def test_an_endless_loop_that_prints_is_stopped_by_the_clock(monkeypatch):
    def shouts(X):
        for count in itertools.count():
            print(X, rounds.append(count))

    rounds = []
    monkeypatch.setattr(guarded, "perf_counter", lambda: len(rounds) / 100)
    feedback = exercise("demean").check(shouts)
    assert "still running" in feedback.message and len(rounds) < 500
    assert feedback.folded[0].detail.endswith("left out.") and len(feedback.folded[0].detail) < 5000


def test_another_cells_prints_are_not_held_back(capsys):
    def answer(X):
        print("mine")
        (thread := threading.Thread(target=print, args=["another cell's"])).start()
        thread.join()

    held = exercise("demean").check(answer).folded[0].detail
    assert set(held.splitlines()) == {"mine"}
    assert set(capsys.readouterr().out.splitlines()) == {"another cell's"}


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


def test_progress_takes_a_teachers_exercises_and_knows_what_it_has_not_seen():
    def total(X):
        return X.sum()

    own = Exercise(total, hints=[], mistakes={}, cases=[(np.eye(2),)])
    guess, other = Exercise(7, hints=[], mistakes={}, name="guess"), Exercise(1, [], {})
    own.check(np.sum), other.check(...)
    assert repr(progress(own, guess, other)).splitlines() == [
        "Your checks. 1 of 3 passed.",
        "✓ total: correct",
        "· guess: not checked, so run its cell",
        "· exercise 3: not attempted yet",
    ]


def test_cases_that_cannot_tell_two_mistakes_apart_name_neither():
    mistakes = {"You squared.": lambda x: x**2, "You doubled.": lambda x: 2 * x}
    own = Exercise(lambda x: x + 1, hints=[], mistakes=mistakes, cases=[(2.0,), (0.0,)])
    assert own.check(lambda x: x + x).message.startswith("The numbers differ")


def test_an_import_inside_an_answer_is_not_an_endless_loop():
    code = """
from course_utils.exercises import exercise
def my_r_squared(y, predicted):
    from sklearn.metrics import r2_score
    return r2_score(y, predicted)
assert exercise("r_squared").check(my_r_squared).passed
import course_utils.estimators
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_what_an_answer_prints_is_folded_away(capsys):
    feedback = exercise("demean").check(lambda X: print("<b>", len(X)) or X - X.mean(axis=0))
    assert feedback.passed and capsys.readouterr().out == ""
    assert "&lt;b&gt; 3\n" in feedback._repr_html_()


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(ValueError, match="demean"):
        exercise("de-mean")
