"""Runs the Python program at the given path against the engine that the environment names."""

import asyncio
import os
import runpy
import sys

from pulumi.runtime import Settings, configure, run_in_stack


def program() -> None:
    runpy.run_path(sys.argv[1])


async def main() -> None:
    project, stack, monitor, engine = (os.environ[f"PULUMI_{key}"] for key in ("PROJECT", "STACK", "MONITOR", "ENGINE"))
    configure(Settings(project=project, stack=stack, monitor=monitor, engine=engine, dry_run=False))
    await run_in_stack(program)


asyncio.run(main())
