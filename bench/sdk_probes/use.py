"""Prints the CPU seconds and the megabytes that it takes to import pulumi_google and construct one resource.

Pulumi's runtime is loaded and has registered a resource before the clock starts.
"""

import importlib
import pathlib
import re
import time
from typing import Any

import pulumi


class Answers(pulumi.runtime.Mocks):
    def new_resource(self, args: pulumi.runtime.MockResourceArgs) -> tuple[str, dict[str, Any]]:
        return "id", {}

    def call(self, args: pulumi.runtime.MockCallArgs) -> tuple[dict[str, Any], None]:
        return {}, None


def peak_megabytes() -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", pathlib.Path("/proc/self/status").read_text())[0]) / 1024


def warm_up() -> None:
    pulumi.CustomResource("warm:index:Up", "up", {"location": "here"})


def use() -> None:
    importlib.import_module("pulumi_google").StorageBucket("bucket", location="here")


pulumi.runtime.set_mocks(Answers())
pulumi.runtime.test(warm_up)()  # type: ignore[no-untyped-call]
memory, start = peak_megabytes(), time.process_time()
pulumi.runtime.test(use)()  # type: ignore[no-untyped-call]
print(time.process_time() - start, peak_megabytes() - memory)
