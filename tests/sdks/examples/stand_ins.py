"""Two plugins that let the real engine run a program in any language, with no provider behind it.

stand_ins.py provider SCHEMA CASE CALLS   keeps inputs, adds the case's `returns`, and logs each call to CALLS
stand_ins.py host COMMAND ... ENGINE      runs COMMAND, a JSON list, with the variables of every language's runtime
"""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import grpc
from google.protobuf import empty_pb2, json_format, struct_pb2
from pulumi.runtime.proto import language_pb2, language_pb2_grpc, plugin_pb2, provider_pb2, provider_pb2_grpc


def struct(values: dict[str, Any]) -> struct_pb2.Struct:
    return json_format.ParseDict(values, struct_pb2.Struct())


class Provider(provider_pb2_grpc.ResourceProviderServicer):
    def __init__(self, schema: str, case: str, calls: str) -> None:
        self.schema = Path(schema).read_text("utf-8")
        self.case = json.loads(Path(case).read_text("utf-8"))
        self.calls = Path(calls)

    def GetPluginInfo(self, request: Any, context: Any) -> Any:
        return plugin_pb2.PluginInfo(version=json.loads(self.schema)["version"])

    def GetSchema(self, request: Any, context: Any) -> Any:
        return provider_pb2.GetSchemaResponse(schema=self.schema)

    def Configure(self, request: Any, context: Any) -> Any:
        return provider_pb2.ConfigureResponse(acceptSecrets=True)

    def Check(self, request: Any, context: Any) -> Any:
        return provider_pb2.CheckResponse(inputs=request.news)

    def Create(self, request: Any, context: Any) -> Any:
        outputs = self.case["returns"] | json_format.MessageToDict(request.properties)
        return provider_pb2.CreateResponse(id=f"{request.name}-id", properties=struct(outputs))

    def Invoke(self, request: Any, context: Any) -> Any:
        with self.calls.open("a", encoding="utf-8") as log:
            log.write(json.dumps([request.tok, json_format.MessageToDict(request.args)]) + "\n")
        declared = json.loads(self.schema)["functions"][request.tok]["outputs"]["properties"]
        answers = self.case["returns"] | self.case["answers"]
        return provider_pb2.InvokeResponse(**{"return": struct({k: v for k, v in answers.items() if k in declared})})

    def Cancel(self, request: Any, context: Any) -> Any:
        return empty_pb2.Empty()


class Host(language_pb2_grpc.LanguageRuntimeServicer):
    def __init__(self, command: list[str], engine: str) -> None:
        self.command, self.engine = command, engine

    def GetPluginInfo(self, request: Any, context: Any) -> Any:
        return plugin_pb2.PluginInfo()

    def GetRequiredPlugins(self, request: Any, context: Any) -> Any:
        return language_pb2.GetRequiredPluginsResponse()

    def Run(self, request: Any, context: Any) -> Any:
        settings = {"MONITOR": request.monitor_address, "ENGINE": self.engine}
        settings |= {"PROJECT": request.project, "STACK": request.stack}
        variables = {prefix + key: value for key, value in settings.items() for prefix in ("PULUMI_", "PULUMI_NODEJS_")}
        variables["PULUMI_CONFIG"] = json.dumps(dict(request.config))
        variables["PULUMI_CONFIG_SECRET_KEYS"] = json.dumps(list(request.configSecretKeys))
        ran = subprocess.run(
            self.command, env=os.environ | variables, cwd=request.pwd, capture_output=True, check=False
        )
        return language_pb2.RunResponse(error=f"it failed: {ran.stderr.decode()}" if ran.returncode else "")


def main(role: str, arguments: list[str]) -> None:
    server = grpc.server(ThreadPoolExecutor())
    if role == "provider":
        provider_pb2_grpc.add_ResourceProviderServicer_to_server(Provider(*arguments[:3]), server)
    else:
        host = Host(json.loads(arguments[0]), arguments[-1])
        language_pb2_grpc.add_LanguageRuntimeServicer_to_server(host, server)
    print(server.add_insecure_port("127.0.0.1:0"), flush=True)
    server.start()
    server.wait_for_termination()


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
