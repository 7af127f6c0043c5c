# The test starts the mail server, and names it with --upstream.
command: >-
  curl -fsS --noproxy '*' --retry 1 -X POST "$ONCEPLANE_SERVICE_URL/carts/$(basename "$ONCEPLANE_RUN_DIR")"
service:
  run: node ../node/checkout-service.js
  url: http://127.0.0.1:{port}
apis:
  payments:
    spec: payment-intents.yaml
  mail:
    upstream: http://127.0.0.1:1
env:
  PAYMENTS_URL: "{api.payments}"
  MAIL_URL: "{api.mail}"
settle: 200ms
fault: [drop_after, outage, drop_then_outage]
