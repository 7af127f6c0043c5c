"""A sandbox for each test of pytest. Copy this file, and start `onceplane serve` before the tests."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterator
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest

SERVER = os.environ.get("ONCEPLANE_URL", "http://127.0.0.1:8470")


def admin(method: str, path: str, body: object = None) -> Any:
    headers = {"Content-Type": "application/json", "Authorization": f"Bearer {os.environ.get('ONCEPLANE_ADMIN_TOKEN')}"}
    data = None if body is None else json.dumps(body).encode()
    try:
        with urlopen(Request(f"{SERVER}/_onceplane/sandboxes{path}", data, headers, method=method)) as response:
            return None if response.status == 204 else json.load(response)
    except HTTPError as error:
        pytest.fail(f"{method} {error.url}: {error.read().decode()}")


class Sandbox:
    def __init__(self, settings: dict[str, object]) -> None:
        made = admin("POST", "", {"operation_delay_ms": 0, **settings})
        self.id: str = made["id"]
        self.env: dict[str, str] = made["env"]

    def arm(self, **fault: str | int) -> None:
        admin("POST", f"/{self.id}/faults", fault)

    def verdict(self) -> Any:
        return admin("GET", f"/{self.id}/verdict")

    def contract(self) -> Any:
        return admin("GET", f"/{self.id}/contract")


@pytest.fixture
def new_sandbox() -> Iterator[Callable[[dict[str, object]], Sandbox]]:
    """Makes sandboxes that are deleted when the test ends. With {"from": NAME} one is a copy of that sandbox."""
    made: list[Sandbox] = []

    def make(settings: dict[str, object]) -> Sandbox:
        made.append(Sandbox(settings))
        return made[-1]

    yield make
    for each in made:
        admin("DELETE", f"/{each.id}")


@pytest.fixture
def sandbox(new_sandbox: Callable[[dict[str, object]], Sandbox]) -> Sandbox:
    return new_sandbox({})
