"""Creates an order at the URL, and retries. With "keyed" after it, every attempt has one key."""
import sys
import uuid

import requests

headers = {"Idempotency-Key": str(uuid.uuid4())} if sys.argv[2] == "keyed" else {}
for attempt in range(3):
    try:
        requests.post(sys.argv[1], json={"item": "tea"}, headers=headers).raise_for_status()
        sys.exit(0)
    except requests.RequestException as error:
        print(error)
sys.exit(1)
