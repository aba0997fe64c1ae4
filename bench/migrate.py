"""What `tfbridge migrate` costs for a large state, and how that grows.

usage: migrate.py TFBRIDGE PROJECT [INSTANCES]

PROJECT is a tfbridge project of hashicorp/random 3.9.0, after `make provider`. `pulumi` must be on the PATH.
The state has INSTANCES (10,000), and then a tenth of that. The peer is `pulumi stack import` of the stack that results,
which no way of migrating can do without.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from cost import Cost, measure

PROVIDER = 'provider["registry.terraform.io/hashicorp/random"]'
PER_MODULE = 10


def password(number: int, keeper: str) -> dict[str, Any]:
    flags = {"lower": True, "upper": True, "number": True, "numeric": True, "special": False}
    least = {"min_lower": 0, "min_upper": 0, "min_numeric": 0, "min_special": 0}
    secrets = {"result": f"secret{number:014}", "bcrypt_hash": f"$2a$10${number:053}"}
    return {"id": "none", "length": 20, "keepers": {"pet": keeper}, **flags, **least, **secrets}


def state(instances: int) -> dict[str, Any]:
    """Half are pets of one `count`. Half are passwords in instances of a module, each of which refers to a pet."""
    names = [f"pet-number-{number}" for number in range(instances // 2)]
    pets = [
        {"index_key": number, "schema_version": 0, "attributes": {"id": name, "length": 3, "separator": "-"}}
        for number, name in enumerate(names)
    ]
    resources: list[dict[str, Any]] = [{"type": "random_pet", "name": "host", "instances": pets}]
    for start in range(0, len(names), PER_MODULE):
        passwords = [
            {
                "index_key": f"user{number - start}",
                "schema_version": 3,
                "attributes": password(number, names[number]),
                "sensitive_attributes": [[{"type": "get_attr", "value": "result"}]],
                "dependencies": ["random_pet.host"],
            }
            for number in range(start, min(start + PER_MODULE, len(names)))
        ]
        module = f"module.team[{start // PER_MODULE}]"
        resources.append({"module": module, "type": "random_password", "name": "login", "instances": passwords})
    return {"version": 4, "resources": [{"mode": "managed", "provider": PROVIDER, **it} for it in resources]}


def run(tfbridge: str, project: Path, instances: int) -> tuple[Cost, Cost]:
    with tempfile.TemporaryDirectory() as name:
        work, out = Path(name), Path(name, "estate")
        os.environ |= {"PULUMI_HOME": str(work / "home"), "PULUMI_BACKEND_URL": f"file://{work}"}
        (work / "state.json").write_text(json.dumps(state(instances), indent=2))
        ours = measure([tfbridge, "migrate", work / "state.json", "--package", project, "--out", out])
        exported = work / "stack.json"
        subprocess.run(["pulumi", "-C", out, "stack", "export", "--file", exported], check=True)
        stored = json.loads(exported.read_text())["deployment"]["resources"]
        referring = sum(bool(it.get("propertyDependencies", {}).get("keepers")) for it in stored)
        if (len(stored), referring) != (instances + 2, instances // 2):
            sys.exit(f"the stack has {len(stored)} resources, and {referring} references")
        return ours, measure(["pulumi", "-C", out, "stack", "import", "--file", exported])


def main(tfbridge: str, project: str, instances: str = "10000") -> None:
    os.environ |= {"PULUMI_CONFIG_PASSPHRASE": "bench", "PULUMI_SKIP_UPDATE_CHECK": "true"}
    os.environ["PATH"] = f"{Path(project, 'bin').resolve()}{os.pathsep}{os.environ['PATH']}"
    print("| instances | CPU s | elapsed s | largest process, MB | CPU to `pulumi stack import` |")
    print("| --: | --: | --: | --: | --: |")
    costs = []
    for count in (int(instances) // 10, int(instances)):
        ours, peer = run(tfbridge, Path(project), count)
        costs.append(ours)
        print(f"| {count:,} | {ours.cpu:.1f} | {ours.wall:.1f} | {ours.megabytes:.0f} | {ours.cpu / peer.cpu:.1f} |")
    small, large = costs
    print(f"\nTen times the instances: {large.cpu / small.cpu:.1f} times the CPU", end=", ")
    print(f"and {large.megabytes / small.megabytes:.1f} times the memory.")


if __name__ == "__main__":
    main(*sys.argv[1:])
