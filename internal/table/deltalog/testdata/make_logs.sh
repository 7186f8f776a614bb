#!/usr/bin/env bash
# Rewrites the logs in ./logs with the real writers. Each expected.json is what the writer's own
# reader gave.
set -euo pipefail
cd "$(dirname "$0")"
tools=../../../../scripts/tools
rm -rf logs
JAVA_HOME=$(dirname "$(dirname "$(readlink -f "$($tools java17)")")") SPARK_LOCAL_IP=127.0.0.1 \
  "$($tools pyspark-4.1)" -B make_logs.py spark "$($tools delta-spark)"
"$($tools delta-rs)" -B make_logs.py delta-rs
