#!/usr/bin/env python3
"""Counts the CPU seconds from a checkout of tfbridge and empty caches to a first `pulumi up`, as its README says.

Terraform, Pulumi and the provider are the tests' toolchains, and are not counted. Nor is the download of crates.
"""

import argparse
import json
import os
import platform
import shutil
import subprocess
import tempfile
from pathlib import Path

from cost import measure

REPO = Path(__file__).resolve().parent.parent


def toolchain(*name: str) -> Path:
    return Path(subprocess.check_output([REPO / "scripts/toolchain", *name], text=True).strip())


def empty_caches(work: Path) -> dict[str, str]:
    """The environment of a new user, whose Terraform gets the provider from a folder."""
    processor = "arm64" if platform.machine() == "aarch64" else "amd64"
    package = work / f"mirror/registry.terraform.io/hashicorp/random/3.9.0/linux_{processor}"
    package.mkdir(parents=True)
    executable = toolchain("provider", "random", "3.9.0") / "terraform-provider-random"
    shutil.copy(executable, package / "terraform-provider-random_v3.9.0")
    mirror = json.dumps(str(work / "mirror"))
    (work / "cli.tfrc").write_text(f"provider_installation {{\n  filesystem_mirror {{ path = {mirror} }}\n}}\n")
    folders = [work / "bin", toolchain("terraform") / "bin", toolchain("pulumi") / "bin", os.environ["PATH"]]
    return {
        "PATH": os.pathsep.join(map(str, folders)),
        "CARGO_INSTALL_ROOT": str(work),
        "GOCACHE": str(work / "go-build"),
        "GOMODCACHE": str(work / "go-modules"),
        "GOFLAGS": "-modcacherw",
        "TF_CLI_CONFIG_FILE": str(work / "cli.tfrc"),
        "CHECKPOINT_DISABLE": "1",
        "PULUMI_HOME": str(work / "pulumi"),
        "PULUMI_BACKEND_URL": f"file://{work}",
        "PULUMI_CONFIG_PASSPHRASE": "bench",
        "PULUMI_SKIP_UPDATE_CHECK": "true",
        "PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION": "true",
    }


def follow(block: str, clone: Path, environment: dict[str, str]) -> list[tuple[str, float]]:
    """The CPU seconds of each command in a block of shell."""
    folder, costs = clone, []
    for line in block.splitlines():
        if line.startswith("cd "):
            folder /= line.removeprefix("cd ")
        elif not line.startswith("scripts/test"):
            settings = [f"{name}={value}" for name, value in environment.items()]
            costs.append((line, measure(["env", f"--chdir={folder}", *settings, "sh", "-c", line]).cpu))
    return costs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("revisions", nargs="*", default=["HEAD"], help="of this repository")
    parser.add_argument("--keep", type=Path, help="a folder for each installed executable, as tfbridge-REVISION")
    options = parser.parse_args()
    print("| revision | command | CPU s |\n| --- | --- | --: |")
    for revision in options.revisions:
        with tempfile.TemporaryDirectory() as folder:
            work = Path(folder)
            clone = work / "tfbridge"
            subprocess.run(["git", "clone", "--quiet", REPO, clone], check=True)
            commit = subprocess.check_output(["git", "-C", REPO, "rev-parse", revision], text=True).strip()
            subprocess.run(["git", "-C", clone, "checkout", "--quiet", commit], check=True)
            blocks = [rest.split("```")[0] for rest in (clone / "README.md").read_text().split("```sh\n")[1:]]
            environment = empty_caches(work)
            for block in blocks:
                for command, seconds in follow(block, clone, environment):
                    print(f"| {revision} | `{command}` | {seconds:.1f} |", flush=True)
            if options.keep:
                shutil.copy(work / "bin/tfbridge", options.keep / f"tfbridge-{revision}")


if __name__ == "__main__":
    main()
