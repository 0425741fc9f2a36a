#!/usr/bin/env python3
"""What the compiler shows of the most used kernels, with no GPU at hand.

It reads the sm_90 code in a built program, and needs cuobjdump and nvdisasm on the path. The exit
status is 1 if one of them has a stack or local memory.
"""

import argparse
import re
import subprocess
import sys
from collections import deque
from dataclasses import dataclass
from pathlib import Path

REGULAR = r".*16RegularAdjacencyILj4E"
# The mangled names of the rules, and the bytes of their cells.
METHODS = {
    "coloring/identity": (r"14PackedIdentityILN\w*8DynamicsE0", 2),
    "coloring/disagreement-bits": (r"16DisagreementBitsILN\w*8DynamicsE0", 1),
    "independent-set/bounding": (r"15independent_set8Bounding", 1),
    "ising/bounding": (r"5ising8Bounding", 1),
}
VERTICES = 256
# Of one multiprocessor of an H100.
REGISTERS, SHARED_BYTES, RESERVED_PER_BLOCK, MOST_WARPS = 65_536, 228 * 1024, 1024, 64


@dataclass(frozen=True)
class Kernel:
    name: str
    registers: int
    local_bytes: int


def cuobjdump(program: Path, *options: str) -> str:
    command = ["cuobjdump", "-arch", "sm_90", *options, str(program)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def kernels_in(program: Path) -> list[Kernel]:
    pattern = r"Function (\w+):\s+REG:(\d+) STACK:(\d+) SHARED:\d+ LOCAL:(\d+)"
    return [
        Kernel(name, int(registers), int(stack) + int(local))
        for name, registers, stack, local in re.findall(pattern, cuobjdump(program, "-res-usage"))
    ]


def instructions_in_a_round(sass: str) -> int:
    """The shortest loop through the four loads of rows: no rare draw, no coin and no meeting."""
    code = re.findall(r"/\*[0-9a-f]{4}\*/\s+(.*?)\s*;", sass)
    start = max(i for i, text in enumerate(code) if "LDG.E.128" in text)
    lengths: dict[int, int] = {}
    queue = deque([(start + 1, 1)])
    while start not in lengths:
        at, length = queue.popleft()
        if at in lengths or code[at] == "EXIT":
            continue
        lengths[at] = length
        if branch := re.search(r"\bBRA\b.*0x([0-9a-f]+)$", code[at]):
            queue.append((int(branch[1], 16) // 16, length + 1))
        if not re.fullmatch(r"BRA 0x[0-9a-f]+", code[at]):
            queue.append((at + 1, length + 1))
    return lengths[start]


def resident_warps(kernel: Kernel, cell_bytes: int) -> int:
    by_registers = REGISTERS // (32 * 8 * -(-kernel.registers // 8))
    by_memory = max(
        warps * (SHARED_BYTES // (warps * 32 * VERTICES * cell_bytes + RESERVED_PER_BLOCK))
        for warps in range(1, 9)
    )
    return min(by_registers, by_memory, MOST_WARPS)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", nargs="?", type=Path, default=Path("build/taumix"))
    program = parser.parse_args().program
    kernels = kernels_in(program)

    print(f"Registers, instructions a step and warps at n = {VERTICES}, on graphs of degree 4.")
    print("Local memory is the most of any of the method's kernels, for any graph.\n")
    print(f"{'':28}{'thread':>8}{'block':>8}{'instructions':>14}{'warps':>8}{'local bytes':>14}")
    worst = 0
    for method, (rule, cell_bytes) in METHODS.items():
        own = [kernel for kernel in kernels if re.search(rule, kernel.name)]
        thread = next(k for k in own if re.search(rule + REGULAR + ".*7StorageE0", k.name))
        block = next(k for k in own if re.search("in_windows.*" + REGULAR + ".*Lb1", k.name))
        per_step = instructions_in_a_round(cuobjdump(program, "-sass", "-fun", thread.name)) / 4
        local = max(kernel.local_bytes for kernel in own)
        worst = max(worst, local)
        print(
            f"{method:28}{thread.registers:8}{block.registers:8}{per_step:14.0f}"
            f"{resident_warps(thread, cell_bytes):8}{local:14}"
        )
    return 1 if worst > 0 else 0


if __name__ == "__main__":
    sys.exit(main())
