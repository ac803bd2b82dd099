#!/bin/sh
# Runs octohit's conformance suites and benchmark on this machine's GPU. Usage: sh run REPORT_FOLDER [options], or --help
set -eu

if [ "$(uname -sm)" != 'Linux x86_64' ]; then
  echo "This kit is for Linux x86_64, not $(uname -sm)." >&2
  exit 1
fi

unpacked=$(mktemp -d "${TMPDIR:-/tmp}/octohit-kit-XXXXXX")
trap 'rm -rf "$unpacked"' EXIT
trap 'exit 1' HUP INT TERM
tar -xzf - --no-same-owner -C "$unpacked" <"$(dirname "$0")/kit.tar.gz"

export LD_LIBRARY_PATH="$unpacked/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
if ! "$unpacked/node" "$unpacked/node_modules/webgpu/index.js"; then
  echo 'Node and Dawn do not start here. They need glibc 2.34, and a TMPDIR from which programs may run.' >&2
  exit 1
fi

# Node takes this process's place, so that signals reach it, and removes the folder in its stead.
OCTOHIT_KIT_REMOVE=$unpacked exec "$unpacked/node" "$unpacked/launcher/main.js" "$@"
