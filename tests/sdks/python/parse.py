"""Prints the docstrings and identifiers of a Python SDK, as JSON.

usage: parse.py SDK
"""

import ast
import json
import pathlib
import sys

docs, identifiers = [], set()
for path in pathlib.Path(sys.argv[1]).rglob("*.py*"):
    if path.suffix in (".py", ".pyi"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
                docs.append(str(node.value.value))
            identifiers.update(getattr(node, field, None) for field in ("id", "name", "arg", "attr"))
json.dump({"docs": docs, "identifiers": sorted(identifiers - {None})}, sys.stdout)
