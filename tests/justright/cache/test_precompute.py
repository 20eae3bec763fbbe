import sys
from types import ModuleType, SimpleNamespace

import numpy as np
import pytest

from helpers import PolynomialRegression, precompute
from justright.cache import precompute as precompute_module
from justright.cache.fingerprint import Fingerprint

NOTEBOOK = """
import numpy as np
from helpers import RegressionWorld, precompute

slope, offsets = 2, np.zeros(2)

def f(x):
    return slope * x

class Bonus:
    def amount(self):
        return extra

world, extra = RegressionWorld(f, noise=0), 0

@precompute(x=[1, 2])
def inner(x):
    print("computed")
    return world.truth(x)[0] + world.noise + sum(offsets[i] for i in [0, 1]) + Bonus().amount()

@precompute(x=[1, 2])
def outer(x):
    return inner(x)
"""


@pytest.fixture(autouse=True)
def disable_slow_check_bypass(monkeypatch):
    monkeypatch.setattr(precompute_module, "SLOW_CHECK_SECONDS", float("inf"))


@pytest.fixture(autouse=True)
def replace_main_module(monkeypatch):
    """In a kernel, __main__ is the notebook. Here it could be pytest's, which is a library."""
    monkeypatch.setitem(sys.modules, "__main__", ModuleType("__main__"))


@pytest.fixture
def notebook(capsys):
    namespace = {"__name__": "__main__"}
    exec(NOTEBOOK, namespace)
    assert capsys.readouterr().out == "computed\n" * 2
    return namespace


def test_results_stay_cached_after_unrelated_edit(notebook, capsys):
    exec("unrelated = 5", notebook)
    assert [notebook["outer"](1), notebook["inner"](x=2)] == [2, 4]
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    "edit",
    [
        "slope = 7",
        "offsets[1] = 5",
        "extra = 5",
        "world.noise = 5",
        "world = RegressionWorld(lambda x: x + 6, noise=0)",
        "def inner(x): return 7",
        "class Bonus:\n def amount(self): return 5",
        "world.noise, world.unpicklable = 5, (i for i in [])",
    ],
)
def test_edit_invalidates_nested_caches(notebook, edit):
    exec(edit, notebook)
    assert notebook["outer"](1) == 7


def test_cache_evicts_least_recently_used_entries(notebook, capsys):
    for x in range(200):
        notebook["inner"](x)
    capsys.readouterr()
    for x in range(199, 180, -1):
        notebook["inner"](x)
    assert capsys.readouterr().out == "computed\n"  # The 19th newest was evicted.


# Each has a set-up, a value that is 1, and an edit after which that value is 5.
EDITS = {
    "class attribute": ("class C: k = 1", "C.k", "C.k = 5"),
    "property": ("S = 1\nclass C:\n @property\n def p(self): return S\nc = C()", "c.p", "S = 5"),
    "inherited": ("S = 1\nclass A:\n def m(s): return S\nclass B(A): pass", "B().m()", "S = 5"),
    "static": ("S = 1\nclass A:\n @staticmethod\n def m(): return S", "A.m()", "S = 5"),
    "dataclass": ("@dataclasses.dataclass\nclass D: k: int\nd = D(1)", "d.k", "d.k = 5"),
    "enum": ("E = enum.Enum('E', 'a b c d e'); e = E.a", "e.value", "e = E.e"),
    "cached": ("h = functools.cache(lambda: 1)", "h()", "h = functools.cache(lambda: 5)"),
    "partial": ("S = 1\nh = functools.partial(lambda a: a * S, 1)", "h()", "S = 5"),
    "own module": ("m = types.ModuleType('m'); m.K = 1", "getattr(m, 'K')", "m.K = 5"),
    "library setting": ("os.environ['K'] = '1'", "int(os.environ['K'])", "os.environ['K'] = '5'"),
    "library attribute": ("", "os.path.K", "os.path.K = 5"),
    "function attribute": ("def h(): pass\nh.k = 1", "h.k", "h.k = 5"),
    "query": ("t = pd.DataFrame({'a': range(9)}); S = 1", "len(t.query('a < @S'))", "S = 5"),
    "variable": ("os.environ['K'] = '1'", "int(os.getenv('K'))", "os.environ['K'] = '5'"),
    "by name": ("S = 1", "globals()['S']", "S = 5"),
    "table": ("t = pd.DataFrame({'a': [1, 2]})", "t.a[0]", "t.loc[0, 'a'] = 5"),
    "large array": ("big = np.ones(2_000_000)", "big[1_234_567]", "big[1_234_567] = 5"),
    "file": ("P('k').write_text('1')", "np.loadtxt('k')", "P('k').write_text('5')"),
    "new file": ("", "5 if P('k').exists() else 1", "P('k').touch()"),
    "directory": ("os.mkdir('d')", "1 + 4 * len(os.listdir('d'))", "P('d/a').touch()"),
    "file behind a cache": (
        "P('k').write_text('1')\nh = precompute()(lambda: int(P('k').read_text()))",
        "h()",
        "P('k').write_text('5')",
    ),
}
IMPORTS = """
import dataclasses, enum, functools, os, types
import numpy as np, pandas as pd
from pathlib import Path as P
from helpers import precompute
"""


@pytest.mark.parametrize("kind", EDITS)
def test_result_is_cached_until_a_dependency_changes(kind, tmp_path, monkeypatch, capsys):
    setup, value, edit = EDITS[kind]
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("K", "0")
    monkeypatch.setattr("os.path.K", 1, raising=False)
    definition = f"@precompute(n=[1, 2])\ndef g(n):\n print('computed')\n return n * ({value})"
    namespace = {"__name__": "__main__"}
    exec("\n".join([IMPORTS, setup, definition]), namespace)
    assert namespace["g"](1) == 1
    assert capsys.readouterr().out.count("computed") == (3 if kind == "by name" else 2)
    exec(edit, namespace)
    assert [namespace["g"](1), namespace["g"](2)] == [5, 10]


def test_mutated_argument_invalidates_its_entry():
    model = PolynomialRegression(1)
    get_degree = precompute(model=[model])(lambda model: model.degree)
    assert get_degree(model.set_params(degree=5)) == 5


@pytest.mark.parametrize("rng", ["np.random.default_rng(0)", "np.random"])
def test_global_random_generator_invalidates_only_when_replaced(rng):
    code = f"rng = {rng}\ng = precompute(n=[1])(lambda n: rng.normal())"
    namespace = {"__name__": "__main__"}
    exec(IMPORTS + code, namespace)
    first = namespace["g"](1)
    namespace["g"](7)
    namespace["rng"].normal()
    assert namespace["g"](1) == first
    exec("rng = np.random.default_rng(9)", namespace)
    assert namespace["g"](1) == np.random.default_rng(9).normal()


def test_slow_check_is_bypassed_only_while_it_stays_slow(monkeypatch, capsys):
    clock = SimpleNamespace(seconds=0, check_seconds=1)

    def fingerprint_slowly(*objects, **options):
        clock.seconds += clock.check_seconds
        return Fingerprint(*objects, **options)

    monkeypatch.setattr(precompute_module, "SLOW_CHECK_SECONDS", 0.02)
    monkeypatch.setattr(precompute_module, "perf_counter", lambda: clock.seconds)
    monkeypatch.setattr(precompute_module, "Fingerprint", fingerprint_slowly)
    function = precompute()(lambda: print("computed"))
    function()
    assert capsys.readouterr().out == "computed\n" * 2

    clock.check_seconds = 0
    for _ in range(precompute_module.MAX_CONSECUTIVE_BYPASSES):
        function()
    capsys.readouterr()
    for _ in range(20):
        function()
    assert capsys.readouterr().out == ""


def test_equal_arguments_of_different_types_have_separate_entries():
    values = [1, 1.0, True, (1,), (1.0,), ((True,),), ((1,),), frozenset([1]), frozenset([1.0])]
    format_value = precompute(value=values)(lambda value: repr(value))
    assert [format_value(value) for value in values] == [repr(value) for value in values]


def test_numpy_scalar_shares_the_entry_of_its_python_value(capsys):
    function = precompute(n=np.arange(3), share=np.array([0.5]))(lambda n, share: print(n))
    capsys.readouterr()
    function(2, 0.5)
    assert capsys.readouterr().out == ""


SHARED_STATE = """
from sklearn.neighbors import KNeighborsRegressor
X = np.arange(10.0)[:, None]
model = KNeighborsRegressor(1).fit(X, X[:, 0])
buffer = np.zeros(1)
def refit(k): return model.set_params(n_neighbors=k).fit(X, X[:, 0])
def fill(k): buffer[:] = k; return buffer
"""
# The function's return value, and how to read k back from it.
ALIASED_RESULTS = {
    "estimator": ("refit(k)", lambda result: result.n_neighbors),
    "nested": ("{'fits': [refit(k)]}", lambda result: result["fits"][0].n_neighbors),
    "method": ("refit(k).get_params", lambda result: result()["n_neighbors"]),
    "array": ("fill(k)", lambda result: result[0]),
    "view": ("fill(k)[:1]", lambda result: result[0]),
    "closure": ("(lambda fit: lambda: fit.n_neighbors)(refit(k))", lambda result: result()),
}


@pytest.mark.parametrize("kind", ALIASED_RESULTS)
def test_result_does_not_alias_state_that_the_function_mutates(kind):
    expression, read_k = ALIASED_RESULTS[kind]
    namespace = {"__name__": "__main__"}
    definition = f"function = precompute(k=[1, 5, 9])(lambda k: {expression})"
    exec(IMPORTS + SHARED_STATE + definition, namespace)
    requested = [1, 9, 5, 5, 1, 3, 9]
    assert [read_k(namespace["function"](k)) for k in requested] == requested


def test_refitted_global_estimator_is_still_cached():
    namespace = {"__name__": "__main__"}
    exec(IMPORTS + SHARED_STATE + "function = precompute(k=[3, 5])(refit)", namespace)
    first = namespace["function"](3)
    second = namespace["function"](5)
    assert (first.n_neighbors, second.n_neighbors) == (3, 5)
    assert namespace["function"](3) is first


QUERIES = {
    "global": ("text = 'x > @limit'", "table.query(text)", ""),
    "argument": ("", "table.query(argument)", "x > @limit"),
    "container": ("texts = {'a': ['x > @limit']}", "table.query(texts['a'][0])", ""),
    "attribute": ("o = types.SimpleNamespace(text='x > @limit')", "table.query(o.text)", ""),
    "constant tuple": ("", "table.query(' and '.join(('x > @limit', 'x < 99')))", ""),
    "helper": ("def select(text): return table.query(text)", "select('x > @limit')", ""),
    "built at run time": ("name = 'limit'", "table.query(f'x > @{name}')", ""),
    "built from argument": ("", "table.query(f'x > @{argument}')", "limit"),
    "eval": ("", "table[pd.eval('table.x > limit')]", ""),
}


@pytest.mark.parametrize("kind", QUERIES)
def test_global_named_in_a_pandas_expression_is_a_dependency(kind, capsys):
    setup, expression, argument = QUERIES[kind]
    lines = [
        IMPORTS,
        "table, limit = pd.DataFrame({'x': range(10)}), 1",
        setup,
        f"@precompute(argument=[{argument!r}])",
        f"def count_rows(argument): print('computed'); return len({expression})",
    ]
    namespace = {"__name__": "__main__"}
    exec("\n".join(lines), namespace)
    assert namespace["count_rows"](argument) == 8
    assert capsys.readouterr().out == "computed\n"
    namespace["limit"] = 5
    assert namespace["count_rows"](argument) == 4
