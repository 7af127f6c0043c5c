#!/bin/sh
# Makes two writes. Fiber reads its key from X-Idempotency-Key, and wants 36 characters there.
set -e
create() {
  curl -fsS --noproxy '*' "$ONCEPLANE_API_URL/$1" -H 'X-User: ann' -H "${KEY_HEADER:-Idempotency-Key}: $2" --json '{"name": "book"}'
}
create orders 6f1c1f0e-8a53-4a3c-9d55-0b6a3f1e7c01
create invoices 2b9d7c44-51e0-4f0b-8c1a-7e5d90a4b602
