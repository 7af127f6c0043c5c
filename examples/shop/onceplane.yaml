# Build the service with `go build`, and then run `onceplane check` in this folder.
command: sh buy.sh
service:
  run: ./shop
  url: http://127.0.0.1:{port}
apis:
  payments:
    spec: specs/payments.yaml
    hosts: [api.payments.test]
  mail:
    spec: specs/mail.yaml
env:
  MAIL_URL: "{api.mail}"
observe: sqlite3 "$ONCEPLANE_RUN_DIR/shop.db" "select 'orders', count(*) from orders"
settle: 200ms # the shop does no work in the background
