#!/bin/sh
# The command that `onceplane check` runs. Each run starts with no state, and talks only to the proxy.
export AWS_ENDPOINT_URL="${ONCEPLANE_API_URL:?run this script under onceplane check --upstream}"
export AWS_EC2_METADATA_DISABLED=true CHECKPOINT_DISABLE=1
exec tofu -chdir="$(dirname "$0")" apply -auto-approve -no-color \
  -state="$ONCEPLANE_RUN_DIR/terraform.tfstate" -var endpoint="$ONCEPLANE_API_URL"
