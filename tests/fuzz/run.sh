#!/usr/bin/env bash
# usage: run.sh BUILD_FOLDER SECONDS TARGET... Runs each target in an empty folder until it has had
# that much CPU time, with limits on each input's time and memory. It fails if any target faults.
set -euo pipefail
build=$(realpath "$1") seconds=$2
shift 2
scratch=$(mktemp -d)
trap 'rmdir "$scratch"' EXIT
cd "$scratch"

export UBSAN_OPTIONS=print_stacktrace=1
out_of_time=$((128 + $(kill -l XCPU)))

fuzz() (
    case $1 in gltf | svg | settings | scf) dictionary=(-dict="$build/words") ;; esac
    ulimit -c 0
    ulimit -S -t "$seconds"
    FUZZ_TARGET=$1 "$build/polykiln-fuzz" -max_len=65536 -mutate_depth=2 -timeout=60 \
        -rss_limit_mb=2048 -malloc_limit_mb=512 -artifact_prefix="$build/faults/$1-" \
        "${dictionary[@]}" "$build/corpus/$1" "$build/seeds/$1" || (($? == out_of_time))
)

status=0
for target; do
    if [[ ! -d $build/seeds/$target ]]; then
        echo "There is no target '$target'; each has a folder in $build/seeds." >&2
        exit 2
    fi
    mkdir -p "$build/corpus/$target" "$build/faults"
    log=$build/faults/$target.log
    if fuzz "$target" >"$log" 2>&1; then
        echo "$target: no fault in $seconds s; $(grep -o '^#[0-9]*.*cov: [0-9]*' "$log" | tail -n 1 |
            awk '{ print "over " substr($1, 2) " inputs, " $NF " edges" }')"
    else
        echo "$target: a fault; see $log"
        status=1
    fi
done
exit $status
