#!/usr/bin/env bash
# usage: run.sh BUILD_FOLDER SECONDS TARGET... Runs each target in an empty folder, with limits on
# time and memory, and prints the CPU time that it had. It fails if any target faults.
set -euo pipefail
build=$(realpath "$1") seconds=$2
shift 2
scratch=$(mktemp -d)
trap 'rmdir "$scratch"' EXIT
cd "$scratch"

export UBSAN_OPTIONS=print_stacktrace=1
TIMEFORMAT='%1U s of user and %1S s of system time'
status=0
for target; do
    if [[ ! -d $build/seeds/$target ]]; then
        echo "There is no target '$target'; each has a folder in $build/seeds." >&2
        exit 2
    fi
    mkdir -p "$build/corpus/$target" "$build/faults"
    log=$build/faults/$target.log
    printf '%s: ' "$target"
    if ! time FUZZ_TARGET=$target "$build/polykiln-fuzz" -max_total_time="$seconds" \
        -max_len=65536 -mutate_depth=2 -timeout=25 -rss_limit_mb=2048 -malloc_limit_mb=512 -print_final_stats=1 \
        -artifact_prefix="$build/faults/$target-" "$build/corpus/$target" "$build/seeds/$target" \
        >"$log" 2>&1; then
        echo "  a fault: see $log"
        status=1
    fi
done
exit $status
