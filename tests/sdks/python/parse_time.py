"""The program of `calls_a_provider_function` in deploy.rs.

usage: parse_time.py preview|up TIMESTAMP
"""

import sys

import pulumi
import pulumi_time as time
from pulumi import automation

action, timestamp = sys.argv[1:]


def parts(parsed):
    return [parsed.unix, parsed.weekday_name, parsed.iso_week]


def program():
    known = time.Static("static", rfc3339=timestamp).rfc3339.apply(lambda value: print("known") or value)
    pulumi.export("plain", parts(time.rfc3339_parse(timestamp)))
    pulumi.export("lifted", time.rfc3339_parse_output(known).apply(lambda parsed: print("parsed") or parts(parsed)))
    pulumi.export("secret", time.rfc3339_parse_output(pulumi.Output.secret(timestamp)).apply(parts))


stack = automation.select_stack("test", "test", program, opts=automation.LocalWorkspaceOptions(work_dir="."))
getattr(stack, action)()
