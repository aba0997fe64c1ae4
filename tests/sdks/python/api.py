"""Prints one line for each public name and signature of a Python SDK.

An input gets a line for each type that it takes, so that an SDK which takes more still has every line.
usage: api.py PACKAGE
"""

import ast
import enum
import importlib
import inspect
import pathlib
import pkgutil
import re
import sys
import types
import typing

import pulumi

# Pulumi's SDK calls a data source's nested input required if it is always among the results. Ours need not.
DATA_SOURCE_INPUT = re.compile(r"\.Get\w+Args(Dict$| constructor)")


def alternatives(hint, scope):
    if isinstance(hint, typing.ForwardRef):
        hint = hint.__forward_arg__
    if isinstance(hint, str):
        return {"Output"} if hint == "Output[T]" else alternatives(eval(hint, scope), scope)
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin is typing.Union:
        return {name for argument in arguments for name in alternatives(argument, scope)}
    if origin:
        label = getattr(origin, "__name__", str(origin))
        return {f"{label}[{name}]" for name in alternatives(arguments[-1], scope)}
    if hint is inspect.Parameter.empty:
        return {"Any"}
    return {hint.__name__.rstrip("_")}


def print_function(name, function, scope):
    signature = inspect.signature(function)
    for position, parameter in enumerate(signature.parameters.values()):
        place = "keyword" if parameter.kind is parameter.KEYWORD_ONLY else position
        default = "required" if parameter.default is parameter.empty else parameter.default
        for alternative in alternatives(parameter.annotation, scope):
            print(name, place, parameter.name, alternative)
            if default != "required" or not DATA_SOURCE_INPUT.search(name):
                print(name, place, parameter.name, default, alternative)
    if signature.return_annotation not in (signature.empty, "None"):
        print(name, "returns", sorted(alternatives(signature.return_annotation, scope)))


def print_class(name, cls):
    scope = vars(sys.modules[cls.__module__])
    if issubclass(cls, enum.Enum):
        for member_name, member in cls.__members__.items():
            print(name, "member", member_name, repr(member.value))
        return
    if "__total__" in vars(cls):
        for key, hint in cls.__annotations__.items():
            for alternative in alternatives(hint, scope):
                print(name, "key", key, alternative)
                if DATA_SOURCE_INPUT.search(name):
                    print(name, "key", key, re.sub(r"^NotRequired\[(.*)]$", r"\1", alternative))
        return
    for base in cls.__mro__:
        print(name, "is", base.__name__.rstrip("_"))
    for at, constructor in enumerate(typing.get_overloads(cls.__init__) or [cls.__init__]):
        print_function(f"{name} constructor {at}", constructor, scope)
    for member_name in dir(cls):
        if member_name.startswith("_") and member_name != "__await__":
            continue
        print(name, "has", member_name)
        member = inspect.getattr_static(cls, member_name)
        inherited = hasattr(pulumi.ProviderResource, member_name) or member_name == "__await__"
        if inherited or (issubclass(cls, dict) and member_name == "get"):
            continue
        if isinstance(member, property):
            hint = sorted(alternatives(member.fget.__annotations__["return"], scope))
            print(name, member_name, member.fget._pulumi_name, hint, "writable" if member.fset else "")
        elif isinstance(member, (staticmethod, types.FunctionType)):
            print_function(f"{name}.{member_name}", getattr(cls, member_name), scope)
        elif isinstance(member, type):
            print_class(f"{name}.{member_name}", member)


def print_module(name):
    module = importlib.import_module(name)
    if name.endswith(".config"):
        for node in ast.parse(pathlib.Path(module.__file__ + "i").read_text()).body:
            if isinstance(node, ast.AnnAssign):
                # The stubs of Pulumi's SDKs have camelCase names, which do not exist at run time.
                setting = re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", node.target.id)
                getattr(module, setting)
                print(name, setting, ast.unparse(node.annotation).replace("_builtins.", ""))
        return
    for member_name in getattr(module, "__all__", None) or dir(module):
        member = getattr(module, member_name)
        if isinstance(member, types.ModuleType):
            if hasattr(module, "__path__") and member_name in ("outputs", "config"):
                print(name, "module", member_name)
        elif getattr(member, "__module__", "").startswith(root) and not member_name.startswith("_"):
            if isinstance(member, type):
                print_class(f"{name}.{member_name}", member)
            elif callable(member):
                print_function(f"{name}.{member_name}", member, vars(sys.modules[member.__module__]))


root = sys.argv[1]
print_module(root)
for found in pkgutil.walk_packages(importlib.import_module(root).__path__, f"{root}."):
    if not found.name.endswith("._utilities"):
        print_module(found.name)
