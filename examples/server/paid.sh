#!/bin/sh
# Delivers one event. Its id is new in each run, since the probe never replaces that.
curl -fsS "$ONCEPLANE_API_URL/webhooks" \
  -H "webhook-id: evt_${ONCEPLANE_RUN_DIR##*-}" --json '{"type": "invoice.paid", "credits": 10}'
