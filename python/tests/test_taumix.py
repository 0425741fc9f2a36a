"""Run against the installed package, whose `taumix` command must be on the path."""

import json
import pickle
import re
import signal
import subprocess
import sys
import threading
from pathlib import Path

import matplotlib
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import taumix

matplotlib.use("agg")
ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def program(line):
    return subprocess.run(["taumix", *line.split()], capture_output=True, text=True)


def test_the_same_seed_gives_the_programs_result():
    line = (
        "run ising --graph torus:4x4 --beta 0.2 --seed 7 --pairs 900 --eps 0.3,0.1 --lower --json"
    )
    expected = json.loads(program(line).stdout)
    result = taumix.run(
        "ising", graph="torus:4x4", beta=0.2, seed=7, pairs=900, eps=[0.3, 0.1], lower=True
    )
    for key in ("histogram", "bounds", "command"):
        assert result[key] == expected[key]
    assert result.mixing_time(0.1) == expected["bounds"][1]["upper"]
    assert result.times.tolist() == [0, *expected["histogram"]["time"]]
    assert np.allclose(-np.diff(result.survival) * 900, expected["histogram"]["count"])
    assert np.all(result.band >= result.survival)


def test_a_bound_for_any_eps_or_the_reason_why_not():
    cube = taumix.run("hypercube", n=100)
    assert 2521 <= cube.mixing_time(1e-9) < 6000  # 2521 is the coupon collector's quantile
    with pytest.raises(ValueError, match="not a bound on the mixing time"):
        taumix.run("transpositions", n=5, method="identity").mixing_time()
    with pytest.raises(ValueError, match="had not met at the cap"):
        taumix.run("hypercube", n=100, max_steps=100).mixing_time()
    with pytest.raises(ValueError, match="--eps must be"):
        cube.mixing_time(2)


def test_every_kind_of_graph_is_the_same_graph():
    graph = nx.petersen_graph()
    nx.write_edgelist(graph, "petersen.txt", data=False)
    edges = np.array(graph.edges)
    adjacency = nx.to_scipy_sparse_array(graph)
    kinds = [
        "petersen.txt",
        Path("petersen.txt"),
        graph,
        nx.Graph(list(graph.edges)[::-1]),
        nx.relabel_nodes(graph, "abcdefghij".__getitem__),
        adjacency,
        scipy.sparse.triu(adjacency),
        edges,
        edges * 10.0 + 3,
        graph.edges,
        pd.DataFrame(edges),
    ]
    results = [taumix.run("coloring", graph=kind, colors=7, pairs=200) for kind in kinds]
    for result in results:
        assert result["histogram"] == results[0]["histogram"]
        assert result["chain"]["graph"] == results[0]["chain"]["graph"]


def test_a_graph_keeps_its_isolated_vertices_names_and_weights():
    graph = nx.Graph([("ann", "bo"), ("bo", "cy")])
    walk = taumix.exact("graph-walk", graph=graph, lazy=True, from_="cy")
    assert walk["state_names"] == ["ann", "bo", "cy"]
    assert np.allclose(walk.pi, [0.25, 0.5, 0.25])
    graph.add_node("di")
    assert taumix.exact("independent-set", graph=graph)["states"] == 10
    graph.edges["ann", "bo"]["weight"] = 2
    with pytest.raises(ValueError, match="--simplify"):
        taumix.run("ising", graph=graph, beta=0.1)


def test_every_kind_of_matrix_is_the_same_matrix():
    rows = np.array([[0.9, 0.1], [0.5, 0.5]])
    frame = pd.DataFrame(rows, index=["dry", "wet"], columns=["dry", "wet"])
    frame.to_csv("m.csv")
    shuffled = frame[["wet", "dry"]]
    for kind in ("m.csv", rows, rows.tolist(), scipy.sparse.csr_array(rows), frame, shuffled):
        solved = taumix.exact("matrix", matrix=kind)
        assert solved.mixing_time(0.25) == 2
        assert np.allclose(solved.pi, [5 / 6, 1 / 6])
    assert solved["state_names"] == ["dry", "wet"]
    assert taumix.exact("matrix", matrix=rows.T, transpose=True).mixing_time() == 2
    thirds = np.full((3, 3), 1 / 3, np.float32)
    assert taumix.run("matrix", matrix=thirds).mixing_time() >= 1


@pytest.mark.parametrize(
    ("chain", "options", "cause"),
    [
        ("colouring", {}, "the chain must be one of"),
        ("hypercube", {"n": 3, "colours": 3}, "no option --colours"),
        ("hypercube", {"n": 3, "graph": nx.path_graph(3)}, "no option --graph"),
        ("hypercube", {"n": 2.5}, "whole number"),
        ("ising", {"beta": 1, "graph": nx.DiGraph([(0, 1)])}, "directed"),
        ("ising", {"beta": 1, "graph": nx.Graph()}, "vert"),
        ("ising", {"beta": 1, "graph": np.ones((3, 3))}, "two columns"),
        ("ising", {"beta": 1, "graph": [[0, 0.5]]}, "whole numbers"),
        ("ising", {"beta": 1, "graph": pd.DataFrame([["a", "b"], ["b", None]])}, "missing value"),
        ("ising", {"beta": 1, "graph": pd.DataFrame([[1, "2"], [2, "1"]])}, "may be one vertex"),
        ("ising", {"beta": 1, "graph": scipy.sparse.csr_array(np.eye(3)[[1, 2, 0]])}, "directed"),
        ("ising", {"beta": 1, "graph": nx.MultiGraph([(0, 1), (1, 0), (1, 2)])}, "--simplify"),
        ("graph-walk", {"graph": "cycle:5", "lazy": 0}, "True or False"),
        ("hypercube", {"n": 3, "lower": "False"}, "True or False"),
        ("hypercube", {"n": 3, "out": "r.json", "force": 0}, "True or False"),
        ("matrix", {"matrix": [[0.9, 0.5], [0.1, 0.5]]}, "columns sum to 1"),
        ("matrix", {"matrix": [[np.nan, 1], [0, 1]]}, "row"),
        ("matrix", {"matrix": np.ones((2, 3)) / 3}, "square"),
        ("matrix", {"matrix": [1, 0]}, "table"),
    ],
)
def test_bad_input_is_a_value_error_that_names_the_cause(chain, options, cause):
    with pytest.raises(ValueError, match=cause):
        taumix.run(chain, **options)


def test_the_message_is_the_programs():
    with pytest.raises(ValueError) as caught:
        taumix.run("hypercube", n=3, pairs=0)
    assert program("run hypercube -n 3 --pairs 0").stderr == f"taumix: {caught.value}\n"


def test_a_study_and_a_check():
    study = taumix.scale("cycle", n="{n}", over={"n": [16, 32, 64, 128]})
    assert study.fit["law"] == "n^2"
    assert np.allclose(study.means, study.sizes**2 / 4, rtol=0.05)
    same = taumix.scale("cycle", n="{n}", over="n=16..128:x2")
    assert same["curves"] == study["curves"]
    checked = taumix.check("hypercube", n=4)
    assert checked.passed
    assert checked["beta"] == pytest.approx(0.75)


def test_files_go_both_ways_and_other_work_is_left_alone():
    result = taumix.run("hypercube", n=5, out="r.json", plot="r.svg")
    assert program("report r.json").stdout == f"{result}\n"
    other = taumix.exact("hypercube", n=5)
    with pytest.raises(ValueError, match="another experiment"):
        other.save("r.json")
    other.save(Path("r.json"), force=True)
    assert isinstance(taumix.load("r.json"), taumix.Exact)
    for saved in (ROOT / "tests/saved/format-1").iterdir():
        assert taumix.load(saved)["kind"] == json.loads(saved.read_text())["kind"]
    with pytest.raises(ValueError, match="cannot read"):
        taumix.load("nothing.json")


def test_a_result_can_be_pickled_and_searched():
    result = taumix.run("hypercube", n=3, from_=np.array([True, False, True]))
    copy = pickle.loads(pickle.dumps(result))
    assert (copy.data, repr(copy)) == (result.data, repr(result))
    assert "bounds" in copy
    assert copy["starts"]["from"] == [1, 0, 1]


def test_there_is_no_picture_without_an_answer():
    cold = {"graph": "torus:{L}x{L}", "beta": 2, "max_steps": 10, "pairs": 20}
    for result, cause in (
        (taumix.scale("ising", over="L=4,6", **cold), "no point has a mean"),
        (taumix.run("ising", **cold | {"graph": "torus:8x8"}), "had not met"),
        (taumix.exact("matrix", matrix=[[0, 1], [1, 0]]), "period 2"),
    ):
        with pytest.raises(ValueError, match=cause):
            result.plot()


def test_pictures_show_the_data():
    result = taumix.run("ising", graph=nx.path_graph(["$a", "<b>"]), beta=0.1, lower=True)
    assert result.plot().lines[0].get_ydata().tolist() == result.survival.tolist()
    assert "<svg" in result._repr_html_()
    assert "τ(0.25)" in result._repr_html_()
    solved = taumix.exact("hypercube", n=4)
    assert solved.plot().lines[0].get_ydata().tolist() == solved.distance.tolist()
    study = taumix.scale("hypercube", n="{n}", over="n=8..64:x2")
    axes = study.plot()
    axes.figure.savefig("study.png")
    assert axes.lines[-1].get_ydata()[-1] == pytest.approx(study.means[-1], rel=0.02)


def test_other_threads_run_and_progress_is_shown(capsys):
    """A thread that never got the interpreter could not end this run."""
    main = threading.main_thread().ident
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it

    def interrupt_once_there_is_progress():
        while "of 10,000 pairs" not in capsys.readouterr().err:
            threading.Event().wait(0.05)
        signal.pthread_kill(main, signal.SIGINT)

    threading.Thread(target=interrupt_once_there_is_progress, daemon=True).start()
    with pytest.raises(KeyboardInterrupt), pytest.warns(UserWarning, match="continues it"):
        taumix.run(
            "ising", graph="torus:8x8", beta=5, max_steps=10**17, out="r.json", progress=True
        )
    assert taumix.load("r.json")["standing"] == "unfinished"


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_snippets_run_as_written(page):
    snippets = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert snippets
    code = "\n".join(snippets)
    subprocess.run([sys.executable, "-W", "error::UserWarning:taumix", "-c", code], check=True)


def test_each_pairs_time_has_its_own_name():
    # Two coupons take 1 + Geometric(1/2) draws, with mean 3 and variance 2.
    result = taumix.run("hypercube", n=2, pairs=20_000)
    assert result.meeting_times.shape == (20_000,)
    assert result.meeting_times.mean() == pytest.approx(3, abs=5 * (2 / 20_000) ** 0.5)
    assert result.counts[result.times > 0].tolist() == result["histogram"]["count"]
    capped = taumix.run("hypercube", n=2, pairs=100, max_steps=2)
    assert np.isinf(capped.meeting_times).sum() == capped["censored"] > 0


@pytest.mark.parametrize(
    "edges",
    [
        np.array([[1e19, 2e19], [2e19, 0]]),
        np.array([[2**63, 2**63 + 1], [2**63 + 1, 0]], np.uint64),
        [(2**63, 2**63 + 1), (2**63 + 1, -1)],
    ],
)
def test_large_vertex_numbers_stay_apart(edges):
    assert taumix.exact("independent-set", graph=edges)["chain"]["graph"]["vertices"] == 3


def test_whatever_could_change_the_model_is_used_or_refused():
    def ising(graph):
        return taumix.exact("ising", graph=graph, beta=0.25)

    for doubled in (nx.Graph([(0, 1, {"weight": 2})]), nx.MultiGraph([(0, 1), (0, 1)])):
        for graph in (doubled, nx.to_scipy_sparse_array(doubled)):
            pi = ising(graph).pi
            assert pi[0] / pi[1] == pytest.approx(np.e)

    with_field = nx.path_graph(2)
    with_field.nodes[0]["h"] = 0.5
    with_diagonal = nx.to_scipy_sparse_array(nx.Graph([(0, 0), (0, 1)]))
    for graph, cause in [
        (nx.Graph([(0, 1, {"J": 2})]), "may be weights"),
        (with_field, "--field"),
        (with_diagonal, "--field"),
        (nx.DiGraph([(0, 1)]), "another chain"),
        (np.array([[0, 2], [2, 0]]), "adjacency matrix"),
        (np.ma.masked_equal([[0, 1], [1, 9]], 9), "masked"),
        ([(1, "a"), ("1", "b")], "may be one vertex"),
    ]:
        with pytest.raises(ValueError, match=cause):
            ising(graph)
