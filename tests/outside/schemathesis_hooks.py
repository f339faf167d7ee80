"""Loaded by schemathesis, to keep what it makes up at home and to note what it reached."""

import json
import os
from typing import Any

import schemathesis
from schemathesis import Case, HookContext, Response

SETTINGS = json.loads(os.environ["SAMPLE_SETTINGS"])


def bring_home(value: object) -> None:
    """Points every endpoint at our own push service. Text without a colon is no URL."""
    if isinstance(value, dict):
        if isinstance(value.get("endpoint"), str) and ":" in value["endpoint"]:
            value["endpoint"] = SETTINGS["endpoint"]
        value = list(value.values())
    elif isinstance(value, list) and value and isinstance(value[0], str) and ":" in value[0]:
        # Serde reads a struct from an array too, and the endpoint is its first field.
        value[0] = SETTINGS["endpoint"]
    if isinstance(value, list):
        for inner in value:
            bring_home(inner)


@schemathesis.hook
def before_call(context: HookContext, case: Case[Any], kwargs: dict[str, Any]) -> None:
    if case.path.endswith(("/contacts", "/renew")):
        bring_home(case.body)
    # A spare goes in place of a seed, or later calls would find nothing.
    spare = SETTINGS["spares"].get(str(case.path_parameters.get("id")))
    if spare and case.method == "DELETE" and case.path.endswith("/{id}"):
        case.path_parameters["id"] = spare


@schemathesis.hook
def after_call(context: HookContext, case: Case[Any], response: Response) -> None:
    if response.status_code < 300:
        with open(SETTINGS["successes"], "a") as successes:
            print(case.method.upper(), case.path, file=successes)
