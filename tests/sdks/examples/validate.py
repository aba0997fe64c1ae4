"""Has a plugin validate each resource and call of some YAML programs, and prints its complaints, a line each.

usage: validate.py PLUGIN PROGRAMS    PROGRAMS is a file with a JSON list of the programs' texts

The provider is never configured. What a program learns only as it runs is sent as unknown, as in a preview.
"""

import base64
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import grpc
import yaml
from google.protobuf import json_format, struct_pb2
from pulumi.runtime.proto import provider_pb2, provider_pb2_grpc
from pulumi.runtime.rpc import UNKNOWN


def has_unknown(value: Any) -> bool:
    return UNKNOWN in json.dumps(value)


def evaluate(node: Any) -> Any:
    if isinstance(node, str):
        return UNKNOWN if "${" in node.replace("$$", "") else node.replace("$$", "$")
    if isinstance(node, list):
        return [evaluate(item) for item in node]
    if not isinstance(node, dict):
        return node
    entries = {key: evaluate(value) for key, value in node.items()}
    match list(entries.items()):
        case [("fn::toJSON", value)] if not has_unknown(value):
            return json.dumps(value)
        case [("fn::toBase64", text)] if not has_unknown(text):
            return base64.b64encode(text.encode()).decode()
        case [(key, _)] if key.startswith("fn::"):
            return UNKNOWN
    return entries


def struct(values: dict[str, Any]) -> struct_pb2.Struct:
    return json_format.ParseDict(values, struct_pb2.Struct())


def complaints(plugin: Any, program: dict[str, Any]) -> Iterator[str]:
    for name, resource in program.get("resources", {}).items():
        token, inputs = resource["type"], struct(evaluate(resource.get("properties", {})))
        urn = f"urn:pulumi:test::test::{token}::{name}"
        check = plugin.CheckConfig if token.startswith("pulumi:providers:") else plugin.Check
        answer = check(provider_pb2.CheckRequest(urn=urn, name=name, news=inputs, randomSeed=b"seed"))
        yield from (f"{token} {name}: {failure.property}: {failure.reason}" for failure in answer.failures)
    for name, variable in program.get("variables", {}).items():
        if "fn::invoke" not in variable:
            continue
        token, arguments = variable["fn::invoke"]["function"], evaluate(variable["fn::invoke"].get("arguments", {}))
        if not arguments:
            continue
        # With an unknown argument, the plugin validates the call and does not make it.
        if not has_unknown(arguments):
            arguments[next(iter(arguments))] = UNKNOWN
        answer = plugin.Invoke(provider_pb2.InvokeRequest(tok=token, args=struct(arguments)))
        yield from (f"{token} {name}: {failure.property}: {failure.reason}" for failure in answer.failures)


def main(executable: str, programs: str) -> None:
    with subprocess.Popen([executable], stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            address = f"127.0.0.1:{int(process.stdout.readline())}"
            channel = grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)])
            plugin = provider_pb2_grpc.ResourceProviderStub(channel)
            for text in json.loads(Path(programs).read_text("utf-8")):
                for complaint in complaints(plugin, yaml.safe_load(text)):
                    print(re.sub(r"\s+", " ", complaint))
        finally:
            process.terminate()


if __name__ == "__main__":
    main(*sys.argv[1:])
