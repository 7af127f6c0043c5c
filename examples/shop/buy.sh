#!/bin/sh
# A customer buys tea. As an app would, it sends the checkout again after an error, with the same key.
curl --fail --silent --show-error --retry 1 "$ONCEPLANE_SERVICE_URL/checkout" \
  -H 'X-Customer: ada@example.test' \
  -H 'Idempotency-Key: cart-1' \
  --json '{"item": "tea", "cents": 450}'
