"""With a server running: pytest examples/pytest"""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen
from uuid import uuid4

from conftest import Sandbox


def volumes(env: dict[str, str], method: str, body: object = None) -> Any:
    """Stands in for the client under test."""
    url = f"{env['ONCEPLANE_URL']}/api/v1/scopes/{env['ONCEPLANE_PROJECT']}/volume/volumes"
    data = None if body is None else json.dumps(body).encode()
    key = str(uuid4())
    for attempt in (1, 2, 3):
        headers = {"Authorization": f"Bearer {env['ONCEPLANE_TOKEN']}", "Content-Type": "application/json", "Idempotency-Key": key}
        try:
            with urlopen(Request(url, data, headers, method=method)) as response:
                return json.load(response)
        except HTTPError as error:
            if error.code < 500 or attempt == 3:
                raise


def test_a_create_that_gets_a_500_is_retried_safely(sandbox: Sandbox) -> None:
    sandbox.arm(operation="createVolume", kind="error_after")

    volumes(sandbox.env, "POST", {"name": "data", "size_gb": 10})

    verdict = sandbox.verdict()
    assert verdict["result"] == "pass", json.dumps(verdict)
    assert sandbox.contract()["violations"] == []


def test_a_copy_goes_its_own_way(sandbox: Sandbox, new_sandbox: Callable[[dict[str, object]], Sandbox]) -> None:
    volumes(sandbox.env, "POST", {"name": "shared", "size_gb": 10})

    copy = new_sandbox({"from": sandbox.id})
    volumes(copy.env, "POST", {"name": "own", "size_gb": 10})

    assert len(volumes(sandbox.env, "GET")["items"]) == 1
    assert len(volumes(copy.env, "GET")["items"]) == 2
