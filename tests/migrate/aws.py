"""Has Terraform apply the first step of a differential scenario to moto, and keeps moto up until stdin closes.

usage: aws.py SCENARIO WORK
It prints one line of JSON: the files and variables to go on with, and what Terraform's next plan would change.
"""

import importlib
import json
import sys
from pathlib import Path

path, work = map(Path, sys.argv[1:])
sys.path.insert(0, str(path.parent))
differential = importlib.import_module("run")

scenario = differential.Scenario(path, work, [])
terraform = differential.Terraform(scenario, "terraform")
try:
    terraform.start_mock()
    terraform.prepare()
    _, settings, wanted = next(scenario.configurations())
    # moto drops the tags that a bucket is created with, and takes them in an update.
    for command in ("up", "refresh", "up", "refresh", "preview"):
        actions, _, _, _ = terraform.step(command, settings, wanted, {})
    found = {
        "schema": scenario.work / "schema.json",
        "executable": scenario.binary,
        "state": terraform.folder / "main/terraform.tfstate",
        "calls": terraform.folder / "calls",
        "variables": {name: value for name, value in terraform.env.items() if name.startswith(("AWS", "HTTP"))},
        "settings": settings,
        "pending": {name: action for name, action in actions.items() if action not in ("same", "create")},
    }
    print(json.dumps(found, default=str), flush=True)
    sys.stdin.read()
finally:
    terraform.mock.kill()
