"""Every small change to a solution that alters its behaviour must fail the check.

Whether a change alters it is judged apart from the checker, on random inputs of this file's own.
"""

import ast
import copy
import inspect
import itertools

import numpy as np
import pytest

from course_utils.exercises import EXERCISES, exercise, judging
from course_utils.exercises.listing import source

SWAPS = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.MatMult: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.Lt: [ast.Gt, ast.LtE],
}
WRAPPERS = ["abs({})", "-({})", "np.round({})", "np.round({}, 2)", "np.round({}, 4)"]


def arguments(name):
    if name == "pca_class":
        return ["X", "n_components"]
    right = exercise(name).right
    function = right.fit_gd if inspect.isclass(right) else right
    return [p for p in inspect.signature(function).parameters if p != "self"]


def replacements(node, names):
    if isinstance(node, ast.BinOp | ast.AugAssign):
        for op in SWAPS[type(node.op)]:
            yield type(node)(**vars(node) | {"op": op()})
    if isinstance(node, ast.Compare):
        for op in SWAPS[type(node.ops[0])]:
            yield ast.Compare(node.left, [op()], node.comparators)
    if isinstance(node, ast.Constant):
        yield from (ast.Constant(node.value + change) for change in (1, -1))
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id in names:
        yield ast.Name(f"frozen_{node.id}", ast.Load())
    if isinstance(node, ast.Assign | ast.Break):
        yield ast.Pass()
    if isinstance(node, ast.BinOp | ast.Call | ast.Name | ast.Subscript):
        for wrapper in WRAPPERS if isinstance(getattr(node, "ctx", ast.Load()), ast.Load) else []:
            yield ast.parse(wrapper.format(ast.unparse(node)), mode="eval").body


def mutants(code, names):
    class Replace(ast.NodeTransformer):
        def visit(self, node):
            return new if node is old else self.generic_visit(node)

    for i, node in enumerate(ast.walk(ast.parse(code))):
        for new in replacements(node, names):  # noqa: B007
            tree = ast.parse(code)
            old = list(ast.walk(tree))[i]
            yield ast.unparse(ast.fix_missing_locations(Replace().visit(tree)))


def random_case(name, seed):
    random = np.random.default_rng(seed)
    m, n, k = random.integers(5, 12), random.integers(2, 5), random.integers(1, 3)
    X, w, A = random.normal(size=(m, n)), random.normal(size=n), random.normal(size=(n, n))
    if name in ("projected_variance", "variance_gradient", "gradient_ascent", "eta_for"):
        X -= X.mean(axis=0)
    factor = random.uniform(1, 3)
    values = {"X": X, "X_b": np.c_[np.ones(m), X[:, 1:]], "w": w / np.linalg.norm(w)}
    values |= {"Z": random.normal(size=(m, k)), "W": random.normal(size=(k, n))}
    values |= {p: random.normal(size=m) for p in ("y", "predicted")}
    vectors = ("theta", "initial_w", "initial_theta", "start", "last_step", "g", "x", "mean")
    values |= {p: random.normal(size=n) for p in vectors}
    values |= {"eta": random.uniform(0.01, 0.1), "beta": random.uniform(0, 1)}
    values |= {"n_iters": random.integers(1, 80), "epsilon": 10 ** random.uniform(-6, -2)}
    values |= {"rows": random.permutation(m)[: random.integers(1, m)]}
    values |= {"df": lambda w, X: factor * X.T @ X @ w / m, "gradient": lambda p: A.T @ A @ p + w}
    values |= {"alpha": random.uniform(0, 2)}
    values |= {"batch_size": random.integers(1, 5), "k": k, "n_components": k}
    values |= {"orders": [random.permutation(m) for _ in range(3)], "t": random.integers(1, 20)}
    values |= {"v": random.normal(size=n), "s": random.uniform(0.1, 2, size=n)}
    if name == "pca_class":  # spreads that are far apart, along tilted axes
        values |= {
            "X": 50 * np.linalg.qr(X - X.mean(axis=0)).Q / 2 ** np.arange(n) @ np.linalg.qr(A).Q + w
        }
    if name == "logistic_gradient":
        values |= {"y": random.integers(2, size=m)}
    if name == "step_downhill":
        values |= {"theta": random.normal(), "derivative": random.normal()}
    return [values[p] for p in arguments(name)]


class OutOfSteps(Exception):
    pass


def behaviour(code, scope, case):
    """The numbers that the code gives, or None if it fails or will not end."""
    steps = itertools.count()

    def tick():
        if next(steps) > 2000:
            raise OutOfSteps
        return True

    exec(code.replace("while ", "while tick() and "), scope := scope | {"tick": tick})
    answer, case = scope["answer"], copy.deepcopy(case)
    try:
        if hasattr(answer, "transform"):  # a climb is only so exact, and its signs are free
            model = answer(case[1]).fit(case[0])
            W, Z = model.components_, model.transform(-case[0])
            return (
                np.r_[np.abs(Z).ravel(), np.abs(W).ravel(), model.inverse_transform(Z).ravel()]
                / 1000
            )
        if inspect.isclass(answer):
            model = answer().fit_gd(*case)
            return np.r_[model.intercept_, model.coef_, model.predict(-case[0])]
        result = answer(*case)
        if "eigh" in code:  # the signs are free
            return np.array([np.outer(w, w) for w in result])
        return np.array(
            list(itertools.islice(result, 50)) if inspect.isgenerator(result) else result
        )
    except Exception:
        return None


def differ(a, b):
    return a is None or a.shape != b.shape or not np.allclose(a, b, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("name", [name for name in EXERCISES if exercise(name).cases])
@np.errstate(all="ignore")
def test_no_changed_solution_passes(name, monkeypatch):
    monkeypatch.setattr(judging, "SECONDS", 1)  # many of them never end
    code, names = source(exercise(name).right, "answer"), arguments(name)
    frozen = {f"frozen_{p}": v for p, v in zip(names, exercise(name).cases[0], strict=True)}
    scope, cases = {"np": np} | frozen, [random_case(name, seed) for seed in range(12)]
    expected = [behaviour(code, scope, case) for case in cases]
    altered, survivors = 0, []
    for mutant in mutants(code, names):
        results = (behaviour(mutant, scope, case) for case in cases)
        if any(map(differ, results, expected)):
            altered += 1
            exec(mutant, scope)
            if passes(name, scope["answer"]):
                survivors.append(mutant)
    assert altered >= 15
    assert not survivors, "\n\n".join(survivors)


def passes(name, answer):
    """The check, without the wrong answers, which only put a name to a failure."""
    quick = copy.copy(exercise(name))
    quick.mistakes = {}
    return quick.check(answer).passed
