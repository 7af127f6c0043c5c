#!/bin/sh
# Places one order. The key may be written out: the probe replaces one that an earlier run has used.
curl -fsS "$ONCEPLANE_API_URL/orders" \
  -H 'Authorization: Bearer token-of-ann' -H 'Idempotency-Key: first-order' --json '{"item": "book"}'
