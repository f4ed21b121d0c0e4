#!/bin/sh
# Drives the playground with real clicks, keys and a file drop, on a display of its own, and keeps screenshots.
# usage: playground.sh PROGRAM OUTPUT_DIRECTORY. Exits with 77 if a program that it needs is missing.
set -eu
for tool in xvfb-run xdotool import convert wish; do
    command -v "$tool" >/dev/null || { echo "skipped: no $tool"; exit 77; }
done
# Without -noreset, the server restarts when a polling client leaves, and can refuse the playground's connection.
[ "${3:-}" = inside ] || exec xvfb-run -a -s "-screen 0 1280x720x24 -noreset" sh "$0" "$1" "$2" inside

script_directory=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$2"
# Graphics drivers leak under the sanitizers.
SDL_VIDEODRIVER=x11 SDL_VIDEO_WINDOW_POS=0,0 ASAN_OPTIONS=detect_leaks=0 "$1" &
playground_pid=$!
trap 'kill $playground_pid ${drag_source_pid:-} 2>/dev/null || true' EXIT
cd "$2"

wait_until() {
    for _ in $(seq 150); do
        "$@" && return
        sleep 0.2
    done
    echo "timeout: $*; the title is: $(xdotool getwindowname "${window:-0}")"
    exit 1
}
has_window() { window=$(xdotool search --name '6x6 demo'); }
has_drag_source() { xdotool search --onlyvisible --name 'drag source' >/dev/null; }
has_title() { xdotool getwindowname "$window" | grep -qF -- "$1"; }
has_arrivals() { xdotool getwindowname "$window" | grep -q 'crowd: [1-9][0-9]* of 100 arrived'; }
has_pixel() {
    import -window "$window" -depth 8 "bmp:$1.bmp"
    [ "$(convert "$1.bmp" -crop "1x1+$2+$3" -depth 8 rgb:- | od -An -tx1 | tr -d ' \n')" = "$4" ]
}
expect_title() { wait_until has_title "$1"; }
# Arguments: the screenshot's name, x, y and the colour.
expect_pixel() { wait_until has_pixel "$@"; }
click_at() { xdotool mousemove "$1" "$2" sleep 0.1 click "${3:-1}"; }
path_color=e24a33
wall_color=3a4252
floor_color=faf9f5

wait_until has_window
xdotool windowmove "$window" 0 0 windowfocus "$window" sleep 0.3
expect_title "(0,0) to (5,5): cost 7.6569"
expect_pixel opening 300 180 $path_color

click_at 420 60
expect_title "(0,0) to (3,0): cost 3.0000"
expect_pixel clicked 300 60 $path_color
click_at 660 60
expect_title "(5,0): no path"
expect_pixel no_path 300 60 $floor_color

xdotool key r space space space
expect_title "step 3 of"
expect_pixel stepping 230 100 b0e6b6
xdotool key End m
expect_title "cost 10.0000 | four, manhattan"
xdotool key h
expect_title "four, octile"

xdotool key Tab
expect_title "(6,2) to (6,8): cost 10.0000"
xdotool key w mousemove 612 396 mousedown 1 sleep 0.1 mousemove 684 396 sleep 0.1 mouseup 1
expect_title "cost 16.0000"
xdotool key i
expect_title "index 16.0000"
xdotool key 5
click_at 612 396
expect_title "cost 14.0000"
expect_title "index 14.0000"
xdotool key i
click_at 36 36 3
expect_title "(0,0) to (6,8): cost 14.0000"
xdotool key m l f
expect_title "waypoints | field"
expect_pixel field 684 396 $wall_color

# Zooming about the corner scales a cell from 72 to 120 pixels, and panning by 240 moves the map by two cells.
xdotool key r mousemove 0 0 click --repeat 3 4
expect_pixel zoomed 300 660 $wall_color
click_at 420 420
expect_title "to (3,3)"
xdotool mousedown 2 sleep 0.2 mousemove 180 180 sleep 0.2 mouseup 2
expect_pixel panned 60 420 $wall_color
click_at 420 300
expect_title "to (5,4)"

# A panel widget: the radio button that makes the left button move the start.
click_at 836 180
click_at 60 60
expect_title "(2,2) to (5,4)"

xdotool key r u
expect_title "(6,2) to (6,8): cost 10.0000"
xdotool key u
expect_title "no path"
xdotool key r a o
expect_title "any-angle"
expect_title "visible"
xdotool key o x
expect_title "hex, automatic"
expect_pixel hexagons 309 337 $wall_color

xdotool key Tab c
expect_title "rooms | (3,9) to (43,39)"
wait_until has_arrivals

printf 'S.#G\n....\n' >map.txt
xdotool key Return sleep 0.5 type "$PWD/missing.txt"
xdotool key Return
expect_title "missing.txt: cannot read"
xdotool key Return sleep 0.5 type "$PWD/map.txt"
xdotool key Return
expect_title "map.txt | (0,0) to (3,0): cost 4.4142"
expect_pixel file 450 90 $wall_color

echo "<map orientation='hexagonal' width='3' height='2'><layer><data>0,1,0,0,0,0</data></layer></map>" >dropped.tmx
wish "$script_directory/drag_source.tcl" "$PWD/dropped.tmx" &
drag_source_pid=$!
wait_until has_drag_source
xdotool mousemove 1230 50 sleep 0.3 mousedown 1
for x in 1220 1200 1100 600 500 400; do xdotool mousemove $x 60 sleep 0.2; done
xdotool mouseup 1
expect_title "dropped.tmx | (0,0) to (2,1): cost 3.0000 | hex"

# Two commands, or xdotool addresses the key's release to the window, which may have closed by then.
xdotool windowfocus "$window" sleep 0.2
xdotool key Escape
wait $playground_pid
