# Onceplane on a SQLite file that outlives the container, reachable from this machine only.
# The default API token is well known: set your own before you publish the port more widely.
services:
  onceplane:
    build: .
    ports:
      - 127.0.0.1:8470:8470
    environment:
      ONCEPLANE_DB: /data/onceplane.db
      ONCEPLANE_API_TOKEN: ${ONCEPLANE_API_TOKEN:-pc_local}
      ONCEPLANE_ADMIN_TOKEN: ${ONCEPLANE_ADMIN_TOKEN:?set it to a secret of your own}
    read_only: true
    volumes:
      - data:/data

volumes:
  data:
