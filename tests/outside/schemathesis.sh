#!/usr/bin/env bash
# Runs Schemathesis, stateful phase included, against the built `serve` on loopback.
# Usage: tests/outside/schemathesis.sh [SPEC [SCHEMATHESIS FLAGS]]     Needs: pip install schemathesis==4.32.5
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
spec=$(realpath "${1:-$root/examples/users.yaml}")
scratch=$(mktemp -d)
cd "$scratch"

node "$root/dist/cli/main.js" serve "$spec" --port 0 >address &
server=$!
trap 'kill $server; rm -rf "$scratch"' EXIT
until grep -qs Listening address; do
  kill -0 $server
  sleep 0.2
done

checks=not_a_server_error,response_schema_conformance,content_type_conformance,use_after_free,ensure_resource_availability
schemathesis run "$spec" --url "$(grep -o 'http.*' address)" --checks $checks --phases examples,fuzzing,stateful \
  --max-examples 10 --seed 1 --generation-database none "${@:2}"
