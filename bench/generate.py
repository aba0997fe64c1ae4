#!/usr/bin/env python3
"""Times tfbridge beside Pulumi's own route to a schema and four SDKs, and beside a copy of its output.

It needs the reference data (see docs/testing.md), for the providers' schemas and for Pulumi's tools.
"""

import argparse
import contextlib
import gzip
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from cost import Cost, measure, median

REPO = Path(__file__).resolve().parent.parent
SHARED = Path(os.environ.get("TFBRIDGE_REFERENCE_DATA", REPO.parent / "shared"))
VERSIONS = {"random": "3.9.0", "openstack": "1.31.0", "google": "7.33.0", "aws": "6.46.0"}
SCALED = "google-x10"
LEARNT = "with facts and examples"


def write_schema(name: str, path: Path) -> None:
    """`SCALED` is google with each resource and data source ten times, under other names."""
    provider = "google" if name == SCALED else name
    text = gzip.decompress((SHARED / f"schemas/{provider}-{VERSIONS[provider]}.json.gz").read_bytes())
    if name == SCALED:
        schema = json.loads(text)
        for sections in schema["provider_schemas"].values():
            for section in ("resource_schemas", "data_source_schemas"):
                sections[section] = {
                    key.replace("_", f"_c{copy}_", 1): value
                    for key, value in sections[section].items()
                    for copy in range(10)
                }
        text = json.dumps(schema, separators=(",", ":")).encode()
    path.write_bytes(text)


def copy_inputs(project: Path, to: Path) -> None:
    """Copies only what `regenerate` needs to write every file of a project."""
    shutil.copytree(project / ".tfbridge", to / ".tfbridge", ignore=shutil.ignore_patterns("manifest"))
    for name in ("tfbridge.toml", "tfbridge.lock"):
        shutil.copy(project / name, to)


def ours(schema: Path, work: Path, options: argparse.Namespace) -> dict[str, Cost]:
    """The commands take turns, so that a slow moment of the machine falls on all of them. Round one is a warm-up."""
    project, copy, earlier = work / "project", work / "copy", work / "earlier"
    new = ["-q", "new", "--schema", str(schema), *(["--languages", "java"] if options.java else [])]
    tfbridge = options.tfbridge
    commands: dict[str, list[str | Path]] = {
        "new": [tfbridge, *new, "--out", project],
        "cp -r": ["cp", "-r", project, copy],
        "check": [tfbridge, "-q", "check", "-C", project],
        "regenerate": [tfbridge, "-q", "regenerate", "-C", project],
    }
    if options.earlier:
        commands["earlier new"] = [options.earlier, *new, "--out", earlier]
        commands["earlier check"] = [options.earlier, "-q", "check", "-C", earlier]
    if options.learnt:
        commands[LEARNT] = [tfbridge, "-q", "regenerate", "-C", work / "learnt"]
    outputs = {"new": project, "cp -r": copy, "earlier new": earlier, LEARNT: work / "learnt"}
    costs: dict[str, list[Cost]] = {name: [] for name in commands}
    for _ in range(options.runs + 1):
        for name, command in commands.items():
            # A writer reuses the memory that its last output held. New memory can cost a virtual machine double.
            if name in outputs:
                shutil.rmtree(outputs[name], ignore_errors=True)
            if name == LEARNT:
                copy_inputs(options.learnt, outputs[name])
            costs[name].append(measure(command))
    sizes = [path.stat().st_size for path in project.rglob("*") if path.is_file()]
    print(f"{schema.stem}: {len(sizes)} files, {sum(sizes) / 1e6:.1f} MB", file=sys.stderr)
    return {name: median(all_runs[1:]) for name, all_runs in costs.items()}


def pulumi(name: str, work: Path, limit: float, java: bool) -> Cost:
    """The dynamic bridge's schema and Pulumi's generators for four languages, or its Java generator alone."""
    tools = SHARED / "tools"
    folder = subprocess.check_output([tools / "pulumi-tools"], text=True).strip()
    if java:
        schema = work / f"project/provider/cmd/pulumi-resource-{name}/schema.json"
        return measure([f"{folder}/official-sdk", schema, work / "official", "java"], limit)
    # The download is not timed.
    subprocess.check_output([tools / "provider-schema", "--binary", name, VERSIONS[name]])
    schema = work / "official.json"
    to_file = ["sh", "-c", 'exec "$@" >"$0"', str(schema)]
    first = measure([*to_file, tools / "official-schema", name, VERSIONS[name]])
    second = measure([f"{folder}/official-sdk", schema, work / "official"], max(limit - first.wall, 1))
    megabytes = max(first.megabytes, second.megabytes)
    return Cost(first.wall + second.wall, first.cpu + second.cpu, megabytes, second.finished)


def row(name: str, command: str, cost: Cost, base: Cost) -> str:
    mark = "" if cost.finished else "> "
    measures = [(cost.wall, base.wall, 2), (cost.cpu, base.cpu, 2), (cost.megabytes, base.megabytes, 0)]
    cells = [f"{mark}{value:.{digits}f} ({mark}{value / of:.2f}x)" for value, of, digits in measures]
    return f"| {name} | {command} | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("providers", nargs="*", default=[*VERSIONS, SCALED])
    parser.add_argument("--runs", type=int, default=5, help="runs of our commands, of which the median counts")
    parser.add_argument("--limit", type=float, default=900, help="seconds after which Pulumi's route is stopped")
    parser.add_argument("--pulumi-on-aws", action="store_true", help="run Pulumi's route on aws too")
    parser.add_argument("--no-pulumi", action="store_true", help="leave Pulumi's route out")
    parser.add_argument("--java", action="store_true", help="generate Java in place of the four default languages")
    parser.add_argument("--earlier", type=Path, help="the executable of an earlier release, to run beside ours")
    parser.add_argument("--learnt", type=Path, help="a project of the provider with facts and docs, to generate too")
    parser.add_argument("--tfbridge", type=Path, help="our executable, if it is built already")
    options = parser.parse_args()
    os.environ["CGO_ENABLED"] = "0"
    if not shutil.which("time") or not SHARED.is_dir():
        sys.exit(f"the benchmark needs GNU time (Debian's package `time`) and {SHARED}")
    if not options.tfbridge:
        subprocess.run(["cargo", "build", "--quiet", "--locked", "--release"], cwd=REPO, check=True)
        options.tfbridge = REPO / "target/release/tfbridge"

    print("| provider | command | wall s | CPU s | peak MB |\n| --- | --- | --: | --: | --: |")
    news: dict[str, Cost] = {}
    for name in options.providers:
        with tempfile.TemporaryDirectory() as folder:
            work = Path(folder)
            write_schema(name, work / f"{name}.json")
            costs = ours(work / f"{name}.json", work, options)
            if name in VERSIONS and not options.no_pulumi and (name != "aws" or options.pulumi_on_aws):
                costs["Pulumi's route"] = pulumi(name, work, options.limit, options.java)
        news[name] = costs["new"]
        for command, cost in costs.items():
            print(row(name, command, cost, costs["new"]), flush=True)
    with contextlib.suppress(KeyError):
        print(row(SCALED, "new, against google's", news[SCALED], news["google"]))


if __name__ == "__main__":
    main()
