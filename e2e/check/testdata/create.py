"""Makes one volume with nothing but Python's own library, and retries a 5xx under the same key."""
import os
import time
import urllib.error
import urllib.request
import uuid

request = urllib.request.Request(
    f"{os.environ['ONCEPLANE_URL']}/api/v1/scopes/{os.environ['ONCEPLANE_PROJECT']}/volume/volumes",
    data=b'{"name": "data", "size_gb": 10}',
    headers={
        "Authorization": f"Bearer {os.environ['ONCEPLANE_TOKEN']}",
        "Content-Type": "application/json",
        "Idempotency-Key": str(uuid.uuid4()),
    },
)
direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
try:
    direct.open(request, timeout=30)
except urllib.error.HTTPError as error:
    if error.code < 500:
        raise
    time.sleep(0.1)
    direct.open(request, timeout=30)
