# Creates a volume with curl. The argument says where the key is made: outside or inside the retry loop.
post() {
  key=$1
  shift
  curl --disable --noproxy '*' --silent --show-error --fail "$@" \
    "$ONCEPLANE_URL/api/v1/scopes/$ONCEPLANE_PROJECT/volume/volumes" \
    -H "Authorization: Bearer $ONCEPLANE_TOKEN" -H 'Content-Type: application/json' \
    -H "Idempotency-Key: $key" -d '{"name": "data", "size_gb": 10}'
}

case $1 in
outside) post "key-$$" --retry 3 ;;
outside-all-errors) post "key-$$" --retry 3 --retry-all-errors ;;
inside) # curl keeps its headers between its own retries, so only a loop around it can change the key
  for attempt in 1 2 3; do
    post "key-$$-$attempt" --retry 3 && exit
  done
  exit 1
  ;;
esac
