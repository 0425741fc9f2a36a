"""What users install must work from elsewhere. scripts/check-install prepares it, and runs this."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
STAGE = Path(os.environ["TAUMIX_STAGE"])
PREFIX = STAGE / "prefix"
EXAMPLE = ROOT / "examples/lattice_paths"


@pytest.fixture(autouse=True)
def as_a_user(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CMAKE_PREFIX_PATH", str(PREFIX))
    monkeypatch.setenv("PATH", f"{PREFIX}/bin:{os.environ['PATH']}")


def shell(command):
    done = subprocess.run(command, shell=True, capture_output=True, text=True)
    assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
    return done.stdout


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def run_console_blocks(page):
    """Every line after a command must be part of what it prints, but for the machine's details."""
    commands = re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.MULTILINE)[1:]
    assert commands
    for command, *lines in map(str.splitlines, commands):
        printed = shell(command)
        for line in lines:
            assert line.split(" · cpu")[0] in printed


@pytest.mark.parametrize("folder", ["prefix", "tarball", "deb/usr", "from-wheel", "from-git"])
def test_the_main_job_runs(folder):
    job = "run coloring --graph torus:16x16 --colors 9 --pairs 500 --json"
    bound = json.loads(shell(f"{STAGE / folder}/bin/taumix {job}"))["bounds"][0]
    assert 10_000 < bound["upper"] < bound["theorem"] == 15_971
    if folder.startswith("from-"):
        call = "taumix.run('coloring', graph='torus:16x16', colors=9, pairs=500).mixing_time()"
        printed = shell(f'{STAGE / folder}/bin/python -c "import taumix; print({call})"')
        assert int(printed) == bound["upper"]


def test_the_readme_runs_as_written():
    Path("build").mkdir()
    Path("build/taumix").symlink_to(PREFIX / "bin/taumix")
    run_console_blocks("README.md")


def test_the_tutorial_runs_as_written():
    page = "docs/own-chain.md"
    for language, name in (("cpp", "lattice_paths.hpp"), ("cmake", "CMakeLists.txt")):
        (text,) = blocks(page, language)
        assert text == (EXAMPLE / name).read_text()
        assert text.count("\n") < 80
        Path(name).write_text(text)
    run_console_blocks(page)

    job = "build/paths run lattice-paths -n 5 --json"
    result = json.loads(shell(f"{job} --out paths.json"))
    assert result["command"].startswith("paths run lattice-paths")
    assert "τ(0.25)" in shell("taumix report paths.json")
    ranks = shell(f"mpirun --allow-run-as-root --oversubscribe -np 2 {job} --mpi")
    assert json.loads(ranks)["histogram"] == result["histogram"]


def test_the_library_links_as_the_manual_says():
    (snippet,) = blocks("docs/usage.md", "cpp")
    Path("main.cpp").write_text(snippet)
    Path("CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 4.4)\nproject(user CXX)\n"
        "find_package(taumix 0.1 REQUIRED)\n"
        "add_executable(user main.cpp)\ntarget_link_libraries(user taumix::taumix)\n"
    )
    shell("cmake -S . -B build && cmake --build build")
    assert 10_000 < int(shell("build/user")) < 15_971


@pytest.mark.parametrize(
    ("right", "wrong", "advice"),
    [
        ("Draws draws() const", "Draws drawz() const", "a rule needs `Draws draws() const`"),
        ("bool is_state", "int is_state", "a model needs `bool is_state"),
        ("<Identity<HeatBath>>", "<HeatBath>", "static bool settled(Cell)`"),
    ],
)
def test_a_mistake_in_a_header_is_one_short_error(right, wrong, advice):
    header = (EXAMPLE / "lattice_paths.hpp").read_text().replace(right, wrong)
    Path("wrong.cpp").write_text(header + 'auto type = taumix::describe<lattice_paths::Model>("");')
    includes = [f"-I{PREFIX}/include", f"-I{PREFIX}/include/taumix/detail"]
    compiler = ["g++", "-std=c++20", "-fsyntax-only", "-w", *includes, "wrong.cpp"]
    complaint = subprocess.run(compiler, capture_output=True, text=True).stderr
    assert complaint.count("error:") == 1
    assert advice in complaint
    assert complaint.count("\n") < 30


@pytest.mark.skipif(not shutil.which("nvcc"), reason="only nvcc tells the host from the device")
def test_a_kernel_cannot_call_a_host_function():
    shutil.copytree(EXAMPLE, ".", dirs_exist_ok=True)
    header = Path("lattice_paths.hpp")
    method = """struct Same : Identity<HeatBath> {
      static bool settled(Cell cell) { return cell.x == cell.y; }
    };
    struct Model {"""
    text = header.read_text().replace("<Identity<HeatBath>>", "<Same>")
    header.write_text(text.replace("struct Model {", method))
    assert "calling a __host__ function" in shell(
        "cmake -S . -B build && ! cmake --build build 2>&1"
    )


@pytest.mark.parametrize(
    ("says", "remedy"),
    [("release 12.2", "CUDACXX"), ("release 13.0; unsupported GNU version", "CUDAHOSTCXX")],
)
def test_an_unusable_nvcc_leaves_a_build_for_the_cpu(says, remedy):
    nvcc = Path("nvcc").resolve()
    nvcc.write_text(f"#!/bin/sh\necho '{says}' | tee /dev/stderr\n")
    nvcc.chmod(0o755)
    report = shell(f"CUDACXX={nvcc} cmake -S {ROOT} -B build -DTAUMIX_TESTS=OFF 2>&1")
    assert "taumix is built for the CPU alone" in report
    assert remedy in report
    assert "taumix: CUDA is OFF" in report


@pytest.mark.parametrize(
    "adding",
    [
        f"add_subdirectory({ROOT} taumix)",
        f"include(FetchContent)\nFetchContent_Declare(taumix SOURCE_DIR {ROOT})\n"
        "FetchContent_MakeAvailable(taumix)",
    ],
    ids=["add_subdirectory", "FetchContent"],
)
def test_as_a_subproject_it_is_optimized_and_builds_no_tests(adding):
    shutil.copytree(EXAMPLE, ".", dirs_exist_ok=True)
    project = Path("CMakeLists.txt")
    project.write_text(project.read_text().replace("find_package(taumix REQUIRED)", adding))
    shell("cmake -S . -B build -G Ninja")
    commands = shell("ninja -C build -t commands")
    assert "paths_main.cpp" in commands
    assert "tests" not in commands.replace(str(Path.cwd()), "")
    assert "bench" not in commands
    assert all(" -O" in line for line in commands.splitlines() if " -c " in line)
