"""Creates an order at the URL, and retries. With "keyed" after it, every attempt has one key."""
import http.client
import sys
import urllib.request
import uuid

headers = {"Content-Type": "application/json"}
if sys.argv[2] == "keyed":
    headers["Idempotency-Key"] = str(uuid.uuid4())
for attempt in range(3):
    try:
        urllib.request.urlopen(urllib.request.Request(sys.argv[1], b'{"item": "tea"}', headers)).read()
        sys.exit(0)
    except (OSError, http.client.HTTPException) as error:
        print(error)
sys.exit(1)
