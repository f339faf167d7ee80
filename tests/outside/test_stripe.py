"""What the office sent to the mock Stripe of `cargo test`, held against Stripe's API description.

Stripe generates the types of its npm package from that description. So each request is written as
a call to the package, and tsc checks it.
"""

import json
import os
import re
import subprocess
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

import pytest

PACKAGES = Path(__file__).resolve().parent / "node_modules"
# The package's method for each request that the office makes.
OPERATIONS = {
    "POST /v1/payment_intents": "paymentIntents.create",
    "GET /v1/payment_intents": "paymentIntents.list",
    "GET /v1/payment_intents/{id}": "paymentIntents.retrieve",
    "POST /v1/checkout/sessions": "checkout.sessions.create",
    "GET /v1/checkout/sessions": "checkout.sessions.list",
    "GET /v1/checkout/sessions/{id}": "checkout.sessions.retrieve",
    "POST /v1/checkout/sessions/{id}/expire": "checkout.sessions.expire",
    "POST /v1/refunds": "refunds.create",
    "GET /v1/refunds": "refunds.list",
    "GET /v1/disputes": "disputes.list",
}
PREAMBLE = """import Stripe from "stripe";
declare const stripe: Stripe;
declare function version(version: Stripe.LatestApiVersion): void;
"""


@pytest.fixture
def requests() -> list[Any]:
    return list(map(json.loads, Path(os.environ["STRIPE_REQUESTS"]).read_text().splitlines()))


def operation(request: Any) -> str:
    return f"{request['method']} {re.sub('/(pi|cs)_[^/]+', '/{id}', request['path'])}"


def parameters(form: str) -> Any:
    """Turns `a[0][b]=1` into `{"a": {"0": {"b": "1"}}}`."""
    tree: Any = {}
    for name, value in parse_qsl(form, keep_blank_values=True, strict_parsing=bool(form)):
        assert re.fullmatch(r"\w+(\[\w+\])*", name), name
        *parents, last = re.findall(r"\w+", name)
        branch = tree
        for parent in parents:
            branch = branch.setdefault(parent, {})
        assert last not in branch, f"{name} is sent twice"
        branch[last] = value
    return tree


def literal(value: Any) -> str:
    """A form has no types, so what looks like a number or a boolean is taken for one."""
    if isinstance(value, str):
        return value if re.fullmatch(r"0|[1-9]\d*|true|false", value) else json.dumps(value)
    if value and list(value) == [str(index) for index in range(len(value))]:
        return f"[{', '.join(map(literal, value.values()))}]"
    return "{" + ", ".join(f"{json.dumps(key)}: {literal(one)}" for key, one in value.items()) + "}"


def statement(request: Any) -> str:
    form, other = ("query", "body") if request["method"] == "GET" else ("body", "query")
    assert not request[other], request
    arguments = ['"id"'] * ("{id}" in operation(request))
    arguments.append(literal(parameters(request[form] or "")))
    call = f"stripe.{OPERATIONS[operation(request)]}({', '.join(arguments)})"
    return f"version({json.dumps(request['version'])}); {call};"


def faults(requests: list[Any], folder: Path) -> str:
    statements = sorted(set(map(statement, requests)))
    (folder / "requests.mts").write_text(PREAMBLE + "\n".join(statements))
    (folder / "node_modules").symlink_to(PACKAGES)
    options = ["--strict", "--noEmit", "--skipLibCheck", "--module", "nodenext", "--types", "node"]
    command = [str(PACKAGES / ".bin/tsc"), *options, "requests.mts"]
    checked = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True)
    assert bool(checked.returncode) == bool(checked.stdout)
    return checked.stdout


def test_the_office_has_made_every_kind_of_request(requests: list[Any]) -> None:
    assert set(map(operation, requests)) == set(OPERATIONS)


def test_every_request_fits_the_description(requests: list[Any], tmp_path: Path) -> None:
    assert requests
    assert faults(requests, tmp_path) == ""


@pytest.mark.parametrize(
    "field, right, wrong, named",
    [
        ("body", "success_url", "sucess_url", "sucess_url"),
        ("body", "unit_amount", "unit_amuont", "unit_amuont"),
        ("body", "quantity[^&]*=1", "quantity]=one", "not assignable to type 'number'"),
        ("version", ".+", "2020-08-27", "2020-08-27"),
    ],
    ids=["misspelt", "misspelt-deep-inside", "mistyped", "other-version"],
)
def test_a_spoilt_request_does_not_fit(
    requests: list[Any], field: str, right: str, wrong: str, named: str, tmp_path: Path
) -> None:
    request = next(one for one in requests if operation(one) == "POST /v1/checkout/sessions")
    spoilt = request | {field: re.sub(right, wrong, request[field])}

    assert named in faults([spoilt], tmp_path)
