"""Finds the rivals that this machine has, and prepares the inputs of a case."""

import itertools
import os
from array import array
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

from harness import inputs
from harness.cases import Case, GraphFacts
from harness.rivals import Launcher, Program, Rival, RivalError, Server, SideBySide

PEERS = {"cpu": ["mt19937", "xoshiro", "numba", "jax"], "cuda": ["cuda", "jax"]}
PYTHON_PEERS = Path(__file__).resolve().parent.parent / "peers"


class Lineup:
    def __init__(self, binaries: Path, backend: str, folder: Path, cleanup: ExitStack) -> None:
        self.backend = backend
        self.cores = sorted(os.sched_getaffinity(0))
        self.folder = folder
        self._binaries = binaries
        self._cleanup = cleanup
        self._launcher = Launcher(folder, self.cores[-1:] if backend == "cpu" else self.cores)
        self._graphs: dict[str, GraphFacts] = {}
        self.library = self._library_on(self._launcher)
        options = ["--backend", backend, "--threads", str(len(self._launcher.cores))]
        self.program = Program(self._launcher, binaries / "taumix", options)

    def device(self) -> str:
        """Raises RivalError if the back end is unusable."""
        result, _ = self.program.result_and_seconds(["cycle", "-n", "4"])
        return str(result["performance"]["device"])

    def peer(self, name: str, python: str) -> Rival:
        """Raises RivalError, with the reason, if it is missing."""
        if name in ("numba", "jax"):
            return self._python_peer(name, python)
        path = self._binaries / ("peer_cuda" if name == "cuda" else "peer_cpp")
        if not path.exists():
            raise RivalError(f"there is no {path}")
        return self._server(self._launcher, [path] if name == "cuda" else [path, name])

    def executor(self, name: str) -> Rival:
        """One of the GPU executors that taumix chooses between. Raises RivalError as `peer`."""
        path = self._binaries / "taumix"
        if "--executor" not in self._launcher.run([path, "run", "coloring", "--help"])[0]:
            raise RivalError("this taumix has no --executor")
        options = ["--backend", self.backend, "--executor", name]
        return Program(self._launcher, path, options, whole_process=False)

    def two_threads(self) -> Server:
        return self._library_on(Launcher(self.folder, self.cores[-2:]))

    def two_runs(self) -> Rival:
        return SideBySide([self._library_on(Launcher(self.folder, [c])) for c in self.cores[-2:]])

    def arguments(self, case: Case) -> list[str] | None:
        inputs.generate(case.subject, self.folder)
        return case.arguments(self._graph_facts(case.subject) if case.has_graph else None)

    def _graph_facts(self, graph: str) -> GraphFacts:
        """From what the library exports for the peers, so that only taumix reads graph files."""
        if graph not in self._graphs:
            self.library.load(["independent-set", "--graph", graph])
            offsets = array("i", (self.folder / "offsets.i32").read_bytes())
            degrees = [end - start for start, end in itertools.pairwise(offsets)]
            self._graphs[graph] = GraphFacts(len(degrees), offsets[-1] / len(degrees), max(degrees))
        return self._graphs[graph]

    def _library_on(self, launcher: Launcher) -> Server:
        path = self._binaries / "taumix_bench"
        return self._server(launcher, [path, self.backend, str(len(launcher.cores))])

    def _python_peer(self, name: str, python: str) -> Server:
        probe = f"import {name}"
        if self.backend == "cuda":
            probe += "; jax.devices('cuda')"
        try:
            self._launcher.run([python, "-c", probe])
        except (RivalError, OSError) as error:
            reason = str(error).splitlines()[-1]
            raise RivalError(f"{reason} (see --python and peers/requirements.txt)") from error
        # Left alone, JAX would take most of the GPU's memory from the other rivals.
        environment = {"JAX_PLATFORMS": self.backend, "XLA_PYTHON_CLIENT_PREALLOCATE": "false"}
        return self._server(self._launcher, [python, PYTHON_PEERS / f"with_{name}.py"], environment)

    def _server(
        self,
        launcher: Launcher,
        command: list[str | Path],
        environment: Mapping[str, str] | None = None,
    ) -> Server:
        server = Server(launcher, command, environment)
        self._cleanup.callback(server.close)
        return server
