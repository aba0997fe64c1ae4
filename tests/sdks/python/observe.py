"""Runs the cases of behaviour.rs under Pulumi's mocks, and writes their records.

STYLE is `dicts`, for keywords and dicts, or `classes`, for args classes at every level.
usage: observe.py PYTHON_PACKAGE PACKAGE STYLE CASES RECORDS
"""

import functools
import importlib
import inspect
import json
import os
import pathlib
import re
import sys
import typing
import unittest.mock

import pulumi
from google.protobuf.json_format import MessageToDict
from pulumi import _types
from pulumi.runtime import mocks, rpc

python_package, package, style, cases_path, records_path = sys.argv[1:]
sdk = importlib.import_module(python_package)
case, record = {}, {}


def sent(value):
    if rpc.is_rpc_secret(value):
        return {"$secret": sent(value["value"])}
    if isinstance(value, list):
        return [sent(element) for element in value]
    if _types.is_output_type(type(value)):
        value = {wire: getattr(value, name) for wire, name in names_of(type(value)).items()}
    if isinstance(value, dict):
        return {key: sent(inner) for key, inner in value.items() if inner is not None}
    return int(value) if isinstance(value, float) and value.is_integer() else value


class Answers(mocks.Mocks):
    def new_resource(self, args):
        return "id", case.get("returns", {})

    def call(self, args):
        return case.get("returns", {})


class Monitor(mocks.MockMonitor):
    def note(self, request, token, inputs, **more):
        if token == case.get("token"):
            record.update(token=token, inputs=sent(MessageToDict(inputs)), aliases=[])
            record.update(version=request.version, pluginDownloadURL=request.pluginDownloadURL)
            record.update(secretOutputs=sorted(set(getattr(request, "additionalSecretOutputs", ()))), **more)

    def RegisterResource(self, request):
        aliases = {alias.spec.type for alias in request.aliases} | {urn.split("::")[2] for urn in request.aliasURNs}
        self.note(request, request.type, request.object, aliases=sorted(aliases))
        return super().RegisterResource(request)

    def ReadResource(self, request):
        self.note(request, request.type, request.properties, id=request.id)
        return super().ReadResource(request)

    def Invoke(self, request):
        self.note(request, request.tok, request.args)
        return super().Invoke(request)


def names_of(cls):
    """The Python name of each of the schema's."""
    return {wire: name for name, wire, _ in _types._py_properties(cls)}


def keywords(function, names, values, scope):
    """`values` as the arguments of `function`."""
    parameters = inspect.signature(function).parameters
    arguments = {}
    for wire, value in values.items():
        name = names[wire]
        if name in ("opts", "resource_name") and f"{name}_" in parameters:
            name += "_"
        arguments[name] = given(value, str(parameters[name].annotation), scope)
    return arguments


def given(value, annotation, scope):
    """`annotation` tells how many lists and maps lead to which args class or enum."""
    if isinstance(value, dict) and "$output" in value:
        return pulumi.Output.from_input(value["$output"])
    if "Args" not in annotation and "_enums." not in annotation:
        return value
    step = re.search(r"\b(?:Sequence|Mapping)\[|_enums\.(\w+)|\w+Args\b", annotation)
    if step[1]:
        return getattr(scope["_enums"], step[1])(value) if style == "classes" else value
    if step[0].endswith("Args"):
        cls = scope[step[0]]
        arguments = keywords(cls.__init__, names_of(cls), value, scope_of(cls))
        return cls(**arguments) if style == "classes" else arguments
    rest = annotation[step.end() :]
    if isinstance(value, list):
        return [given(element, rest, scope) for element in value]
    return {key: given(element, rest, scope) for key, element in value.items()}


def scope_of(member):
    return vars(sys.modules[member.__module__])


def locate(token):
    """The module that has a token's class or function, and the name in the schema."""
    if token.startswith("pulumi:providers:"):
        return sdk, "Provider"
    _, middle, name = token.split(":")
    levels = [level for level in middle.lower().split("/")[:-1] if level != "index"]
    return functools.reduce(getattr, levels, sdk), name


def options():
    wanted = case.get("options", {})
    return {"version": wanted.get("version"), "plugin_download_url": wanted.get("pluginDownloadURL")}


def resource_options():
    wanted = case.get("options", {})
    aliases = [pulumi.Alias(type_=token) for token in wanted.get("aliases", ())]
    return pulumi.ResourceOptions(**options(), aliases=aliases, additional_secret_outputs=wanted.get("secretOutputs"))


async def read_outputs(holder):
    if case.get("unwraps"):
        record["outputs"] = {"result": sent(holder)}
        return
    names = names_of(type(holder))
    record["outputs"] = {}
    for wire in case.get("returns", {}):
        value = getattr(holder, names[wire])
        record["outputs"][wire] = sent(await value.future() if isinstance(value, pulumi.Output) else value)


async def create():
    cls = getattr(*locate(case["token"]))
    scope = scope_of(cls)
    (args,) = (scope[name] for name in scope["__all__"] if scope[name] is not cls)
    if style == "classes":
        inputs = args(**keywords(args.__init__, names_of(args), case["inputs"], scope))
        resource = cls(case["name"], inputs, resource_options())
    else:
        inputs = keywords(typing.get_overloads(cls.__init__)[0], names_of(args), case["inputs"], scope)
        resource = cls(case["name"], opts=resource_options(), **inputs)
    await resource.urn.future()
    await read_outputs(resource)


async def get():
    cls = getattr(*locate(case["token"]))
    state = keywords(cls.get, names_of(cls), case["inputs"], scope_of(cls))
    resource = cls.get(case["name"], "known-id", resource_options(), **state)
    await resource.urn.future()
    await read_outputs(resource)


def call(lifted):
    module, name = locate(case["token"])
    spellings = sorted(known for known in dir(module) if known.replace("_", "") == name.replace("_", "").lower())
    functions = [getattr(module, known) for known in spellings]
    plain = (f for f in functions if callable(f) and "pulumi.Output[" not in str(f.__annotations__["return"]))
    scope = scope_of(next(plain))
    exports = [scope[known] for known in scope["__all__"]]
    function = [export for export in exports if inspect.isfunction(export)][lifted]
    if "order" in case:
        parameters = zip(case["order"], inspect.signature(function).parameters.values())
        inputs = case["inputs"]
        arguments = [given(inputs[wire], it.annotation, scope) for wire, it in parameters if wire in inputs]
        return function(*arguments, opts=pulumi.InvokeOptions(**options()))
    result = next(export for export in exports if isinstance(export, type))
    return function(
        **keywords(function, names_of(result), case["inputs"], scope), opts=pulumi.InvokeOptions(**options())
    )


async def invoke():
    result = call(lifted=False)
    await read_outputs(result if case.get("unwraps") else await result)


async def invoke_output():
    await read_outputs(await call(lifted=True).future())


async def config():
    record["value"] = getattr(sdk.config, re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", case["token"]))


async def rehydrate():
    name, token = case["name"], case["token"]
    urn = f"urn:pulumi:stack::project::{token}::{name}"
    monitor.resources[urn] = monitor.ResourceRegistration(urn, "id", {})
    if token.startswith("pulumi:providers:"):
        resource = rpc.get_resource_package(package, "").construct_provider(name, token, urn)
    else:
        resource = rpc.get_resource_module(package, token.split(":")[1], "").construct(name, token, urn)
    assert type(resource) is getattr(*locate(token))
    await resource.urn.future()
    record["token"] = resource.pulumi_resource_type


@pulumi.runtime.test
async def run(action):
    try:
        await action()
    except TypeError as error:
        record.clear()
        record["error"] = str(error)


def warn(message):
    record["warnings"] += message


monitor = Monitor(Answers())
pulumi.runtime.set_mocks(monitor.mocks, monitor=monitor)
pulumi.log.warn = pulumi.warn = warn
actions = {action.__name__: action for action in (create, get, invoke, config, rehydrate)} | {
    "invokeOutput": invoke_output
}
records = []
for case in json.loads(pathlib.Path(cases_path).read_bytes()):
    record = {"warnings": ""}
    pulumi.runtime.set_all_config({f"{package}:{name}": value for name, value in case.get("config", {}).items()})
    with unittest.mock.patch.dict(os.environ, case.get("env", {})):
        run(actions[case["do"]])
    records.append(record)
pathlib.Path(records_path).write_text(json.dumps(records))
