"""Imports every module of an SDK, every name that its stubs promise, and the types that Pulumi reads from them.

usage: load.py PACKAGE
"""

import ast
import importlib
import pathlib
import pkgutil
import sys
import types
import warnings

import pulumi
from pulumi import _types

warnings.simplefilter("error", SyntaxWarning)
warnings.filterwarnings("error", "invalid escape")
root = importlib.import_module(sys.argv[1])
modules = [
    root,
    *(importlib.import_module(found.name) for found in pkgutil.walk_packages(root.__path__, f"{root.__name__}.")),
]
for module in modules:
    stub = pathlib.Path(module.__file__ + "i")
    for node in ast.walk(ast.parse(stub.read_bytes())) if stub.exists() else ():
        for alias in node.names if isinstance(node, ast.ImportFrom) else ():
            if alias.name == alias.asname:
                value = getattr(module, alias.name)
                assert isinstance(value, types.ModuleType) == (node.module is None), (module, alias.name)
    for name in getattr(module, "__all__", ()):
        value = getattr(module, name)
        if _types.is_input_type(value):
            _types.input_type_types(value)
        elif _types.is_output_type(value):
            _types.output_type_types(value)
        elif isinstance(value, type) and issubclass(value, pulumi.Resource):
            _types.resource_types(value)
