"""Runs the workloads on Oddsmith and its peers, checks that the answers agree, and prints Markdown tables.

    python3 benches/peers/compare.py [--cap SECONDS] [--write] [part of a name]...

The peers are installed into the ignored folder `installed`. It needs Linux or macOS, Python 3.11 or later, and a
Python 3.12: on the PATH, named by --python, or fetched by uv or micromamba.
"""

import argparse
import math
import platform
import re
import shutil
import signal
import statistics
import subprocess
import sys
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from processes import HERE, ROOT, figure, growth_table, run_process, table, targets_table

INSTALLED = HERE / "installed"
PYTHON = INSTALLED / "python" / "bin" / "python"
EURYDICE = INSTALLED / "eurydice" / "release" / "examples" / "time-eurydice"
PAGE = ROOT / "docs" / "performance.md"
PEERS = ["icepool", "dyce", "eurydice"]
LIBRARY_TARGETS = {"library-use": 5, "library-40-attacks": 20, "library-200-attacks": 500}


@dataclass
class Timing:
    milliseconds: float
    # Nothing if the peer was stopped at the cap, which is then its time.
    answer: Fraction | float | None

    def shown(self, over: float = 1) -> str:
        return ("> " if self.answer is None else "") + figure(self.milliseconds / over)


Row = dict[str, Timing]


def call(*command: str | Path) -> str:
    return subprocess.run(command, check=True, cwd=ROOT, stdout=subprocess.PIPE, text=True).stdout


def make_python(python: str) -> None:
    folder = PYTHON.parent.parent
    ways: list[list[str | Path]] = [
        [python, "-m", "venv", folder],
        ["uv", "venv", "--seed", "--python", "3.12", folder],
        ["micromamba", "create", "-qy", "-p", folder, "-c", "conda-forge", "python=3.12", "pip"],
    ]
    for way in ways:
        # A command may be on the PATH and yet fail, as pyenv's do.
        if shutil.which(way[0]) and subprocess.run(way, check=False, stdout=sys.stderr).returncode == 0:
            return
    sys.exit("icepool needs Python 3.12: name one with --python, or install uv or micromamba")


def install(python: str) -> None:
    if not PYTHON.exists():
        make_python(python)
    call(PYTHON, "-m", "pip", "install", "-qr", HERE / "requirements.txt")
    manifest = HERE / "eurydice" / "Cargo.toml"
    target = INSTALLED / "eurydice"
    call("cargo", "build", "--release", "--examples", "--manifest-path", manifest, "--target-dir", target)


def time_oddsmith(parts: list[str]) -> dict[str, Row]:
    lines = call("cargo", "bench", "--bench", "workloads", "--", "--answers", *parts).splitlines()
    return {
        name: {"oddsmith": Timing(float(time), Fraction(answer))} for name, time, _, answer in map(str.split, lines)
    }


def time_peer(peer: str, name: str, cap: int) -> Timing | None:
    script = HERE / "eurydice" / "scripts" / f"{name}.txt"
    if peer == "eurydice" and not script.exists():
        return None
    run = run_process([EURYDICE, script] if peer == "eurydice" else [PYTHON, HERE / f"with_{peer}.py", name], cap)
    if run.status in (-signal.SIGXCPU, 128 + signal.SIGXCPU):
        return Timing(cap * 1000, None)
    if run.status != 0:
        sys.exit(f"{peer} failed on {name}")
    if not run.output:
        return None
    time, answer = run.output.split()
    return Timing(float(time), float(answer) if peer == "eurydice" else Fraction(answer))


def agrees(ours: Timing, theirs: Timing) -> bool:
    """Exactly, but for eurydice, which gives only floats."""
    if isinstance(theirs.answer, float):
        return math.isclose(theirs.answer, ours.answer or 0, rel_tol=1e-11)
    return theirs.answer in (None, ours.answer)


def peers_table(rows: dict[str, Row]) -> str:
    lines, leads = [], []
    for name, row in rows.items():
        if all(peer in row for peer in PEERS):
            ours = row["oddsmith"].milliseconds
            best = min((row[peer] for peer in PEERS), key=lambda timing: timing.milliseconds)
            missed = "" if ours < best.milliseconds else " **missed**"
            lines.append([name, figure(ours), *(row[peer].shown() for peer in PEERS), best.shown(ours) + "×" + missed])
            # FLINT takes just the rows that are plain sums.
            leads += [] if "flint" in row else [best.milliseconds / ours]
    text = table(["Workload", "Oddsmith", *PEERS, "Lead over the fastest"], lines)
    if leads:
        lead = figure(statistics.geometric_mean(leads))
        text += f"\nOver the {len(leads)} rows that are not plain sums, the lead's geometric mean is **{lead}×**.\n"
    return text


def flint_table(rows: dict[str, Row]) -> str:
    lines = []
    for name, row in rows.items():
        if "flint" in row:
            ours, theirs = row["oddsmith"].milliseconds, row["flint"].milliseconds
            missed = " **missed**" if theirs > 1 and ours > 2 * theirs else ""
            lines.append([name, figure(ours), row["flint"].shown(), f"{ours / theirs:.2f}{missed}"])
    return table(["Workload", "Oddsmith", "FLINT", "Oddsmith / FLINT"], lines)


def libraries_table(rows: dict[str, Row]) -> str:
    lines = []
    for name, target in LIBRARY_TARGETS.items():
        if name in rows:
            ours = rows[name]["oddsmith"].milliseconds
            lines.append([name, figure(ours), f"{target}" + ("" if ours < target else " **missed**")])
    return table(["Workload", "Oddsmith", "Target"], lines)


def machine() -> str:
    about = Path("/proc/cpuinfo").read_text() if platform.system() == "Linux" else ""
    models = re.findall(r"model name\s*: (.*)", about)
    processor = f"{len(models)} cores of {models[0]}" if models else platform.processor()
    versions = ", ".join((HERE / "requirements.txt").read_text().replace("==", " ").splitlines())
    rust, python = call("rustc", "--version").split()[1], call(PYTHON, "--version").strip()
    return f"{processor}, {platform.system()} {platform.machine()}, Rust {rust}.\n{python} with {versions}.\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", help="run only the workloads with one of these in their names")
    parser.add_argument("--cap", type=int, default=20, help="the CPU seconds that a peer has for one workload")
    parser.add_argument("--python", default="python3.12", help="a Python 3.12 with which to install the peers")
    parser.add_argument("--write", action="store_true", help="also put the tables into docs/performance.md")
    arguments = parser.parse_args()
    if arguments.write and arguments.parts:
        parser.error("--write needs a run of every workload")
    sys.set_int_max_str_digits(0)

    install(arguments.python)
    rows = time_oddsmith(arguments.parts)
    for name, row in rows.items():
        print(name, file=sys.stderr)
        for peer in [*PEERS, "flint"]:
            if timing := time_peer(peer, name, arguments.cap):
                if not agrees(row["oddsmith"], timing):
                    sys.exit(f"{peer} gives another answer on {name}")
                row[peer] = timing

    sections = {
        "machine": machine(),
        "peers": peers_table(rows),
        "flint": flint_table(rows),
        "libraries": libraries_table(rows),
    }
    if not arguments.parts:
        # `cargo bench` has built the program too.
        sections["targets"] = targets_table()
        sections["growth"] = growth_table(arguments.cap)
    print("\n".join(sections.values()))
    if arguments.write:
        page = PAGE.read_text()
        for name, text in sections.items():
            before, opening, rest = page.partition(f"<!-- {name} -->\n")
            page = before + opening + text + rest[rest.index("<!-- end -->") :]
        PAGE.write_text(page)


if __name__ == "__main__":
    main()
