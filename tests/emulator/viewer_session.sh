#!/bin/bash
# Runs the viewer on a display of its own, and a script of steps beside it:
#     viewer_session.sh STEPS ARGUMENTS...
set -e

# Waits until the viewer has dealt with one more build.
builds=0
built() {
    for _ in $(seq 1000); do
        if [ "$(grep -c '^polykiln: \(shown\|error\)' log)" -gt $builds ]; then
            builds=$((builds + 1))
            return
        fi
        sleep 0.02
    done
    echo "build $((builds + 1)) did not come" >&2
    exit 1
}

shot() { cp Xvfb_screen0 "$1.xwd"; }
cpu_ticks() { awk '{print $14 + $15}' "/proc/$viewer/stat"; }
resident_kilobytes() { awk '/VmRSS/ {print $2}' "/proc/$viewer/status"; }

if [ "$1" != --on-display ]; then
    exec xvfb-run -a -s "-screen 0 1280x800x24 -nolisten tcp -fbdir $PWD" \
        timeout -k 2 90 bash "$0" --on-display "$@"
fi
: >log
polykiln view "${@:3}" 2>>log &
viewer=$!
trap 'kill $viewer 2>/dev/null || true; cat log >&2' EXIT
built
window=$(xdotool search --name ' - polykiln$')
xdotool windowmove "$window" 0 0 windowfocus "$window" mousemove 300 200
eval "$2"
xdotool key q
wait $viewer
