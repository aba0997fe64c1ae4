#!/usr/bin/env python3
"""Measures what a one-resource program pays for our Node and Python SDKs of google, beside Pulumi's own.

Both are generated from the same Pulumi schema. It needs ../shared, for that provider and for Pulumi's generators.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from cost import measure
from generate import REPO, SHARED, write_schema

PROBES = REPO / "bench/sdk_probes"
ORIGINS = ("ours", "official")
PROGRAMS = {
    "root": 'import * as google from "@pulumi/google"; new google.StorageBucket("a", { location: "b" });',
    "deep": 'import { StorageBucket } from "@pulumi/google/storageBucket"; new StorageBucket("a", { location: "b" });',
    "floor": 'import * as pulumi from "@pulumi/pulumi"; pulumi.output("a");',
}

# CPU seconds and megabytes.
Sample = tuple[float, float]


def output(*command: str | Path, **variables: str) -> str:
    return subprocess.check_output(command, text=True, env={**os.environ, **variables}).strip()


def generate(work: Path, tfbridge: Path | None) -> None:
    """Leaves the SDKs in `ours` and `official`."""
    if tfbridge is None:
        subprocess.run(["cargo", "build", "--quiet", "--locked"], cwd=REPO, check=True)
    write_schema("google", work / "google.json")
    new = ["new", "--languages", "nodejs,python", "--schema", str(work / "google.json"), "--out", str(work / "project")]
    output(tfbridge or REPO / "target/debug/tfbridge", "--quiet", *new)
    (work / "project/sdk").rename(work / "ours")
    generator = Path(output(SHARED / "tools/pulumi-tools", CGO_ENABLED="0")) / "official-sdk"
    schema = work / "project/provider/cmd/pulumi-resource-google/schema.json"
    output(generator, schema, work / "official", "nodejs", "python")


def install(home: Path, tsc: list[str]) -> None:
    """Compiles the Node SDK into `home/node_modules`, and gives the Python one the metadata of an installation."""
    package = home / "node_modules/@pulumi/google"
    output(*tsc, "--noCheck", "--project", home / "nodejs", "--outDir", package)
    shutil.copy(home / "nodejs/package.json", package)
    options = {"strict": True, "noEmit": True, "module": "nodenext", "target": "es2020", "skipLibCheck": True}
    for name, program in PROGRAMS.items():
        (home / f"{name}.ts").write_text(program)
        (home / f"{name}.json").write_text(json.dumps({"compilerOptions": options, "files": [f"{name}.ts"]}))
    metadata = home / "python/pulumi_google-0.1.0.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: pulumi_google\nVersion: 0.1.0\n")


def compare(label: str, runs: int, probe: Callable[[str], Sample], floor: Callable[[], Sample] | None = None) -> None:
    """The two SDKs take turns with the `floor`, which counts for neither. A first round only fills the caches."""
    rounds = [[*map(probe, ORIGINS), floor() if floor else (0, 0)] for _ in range(runs + 1)][1:]
    cells = []
    for quantity, digits in ((0, 3), (1, 2)):
        ours, official, base = (statistics.median(samples[at][quantity] for samples in rounds) for at in range(3))
        ours, official = ours - base, official - base
        cells.append(f"{ours:.{digits}f} | {official:.{digits}f} | {ours / official:.3f}")
    print(f"| {label} | {' | '.join(cells)} |", flush=True)


def report(work: Path, runs: int, tsc: list[str], python: Path) -> None:
    def printed(*command: str | Path, **variables: str) -> Sample:
        seconds, megabytes = output(*command, **variables).split()
        return float(seconds), float(megabytes)

    def node(*arguments: str | Path) -> Sample:
        return printed("node", "--expose-gc", PROBES / "use.js", *arguments, NODE_PATH=str(work / "node_modules"))

    def use_node(*flags: str) -> Callable[[str], Sample]:
        return lambda origin: node(work / origin / "node_modules/@pulumi/google", *flags)

    def use_python(origin: str) -> Sample:
        return printed(python, PROBES / "use.py", PYTHONPATH=str(work / origin / "python"), PYTHONDONTWRITEBYTECODE="")

    def check(origin: str, program: str) -> Sample:
        cost = measure([*tsc, "--project", work / origin / f"{program}.json"])
        return cost.cpu, cost.megabytes

    def checks(*programs: str) -> Callable[[str], Sample]:
        return lambda origin: check(origin, programs[ORIGINS.index(origin)])

    print("| | CPU s, ours | Pulumi's | ratio | MB, ours | Pulumi's | ratio |\n| --- |" + " --: |" * 6)
    compare("Python: import and construct", runs, use_python)
    compare("Node: import and construct", 10 * runs, use_node("--no-registry"), node)
    compare("Node: the same, with the runtime's registry", 10 * runs, use_node(), node)
    compare("`tsc`: our file import, their root import", runs, checks("deep", "root"))
    compare("`tsc`: file import of both", runs, checks("deep", "deep"))
    compare("`tsc`: the same, less no SDK at all", runs, checks("deep", "deep"), lambda: check("ours", "floor"))
    compare("`tsc`: root import of both", runs, checks("root", "root"))
    compare("`tsc`: no SDK at all, their root import", runs, checks("floor", "root"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3, help="runs of each measurement, of which the median counts")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the SDKs for the next run")
    parser.add_argument("--tfbridge", type=Path, help="an executable to use, in place of building one")
    options = parser.parse_args()
    modules = Path(output(REPO / "scripts/toolchain", "nodejs")) / "node_modules"
    python = Path(output(REPO / "scripts/toolchain", "python")) / "bin/python"
    tsc = ["node", "--max-old-space-size=8192", str(modules / "typescript/bin/tsc")]
    with tempfile.TemporaryDirectory() as temporary:
        work = (options.keep or Path(temporary)).resolve()
        if not (work / "node_modules").exists():
            work.mkdir(exist_ok=True)
            (work / "node_modules").symlink_to(modules)
            generate(work, options.tfbridge)
            for origin in ORIGINS:
                install(work / origin, tsc)
        report(work, options.runs, tsc, python)


if __name__ == "__main__":
    main()
