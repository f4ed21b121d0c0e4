#!/usr/bin/env bash
# Measures what the library adds to a game's build. Times are CPU seconds, the best of five. CXX names the compiler.
set -euo pipefail
cd "$(dirname "$0")/../.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
compile="${CXX:-g++} -std=c++23 -Iinclude"
game=tests/consumers/game/game.cpp

best_of_five() {
    local TIMEFORMAT='%U %S'
    for _ in 1 2 3 4 5; do { time $compile "$@" 2>&3; } 3>&2 2>&1; done | awk '{ print $1 + $2 }' | sort -n | sed -n 1p
}

echo '#include <gridwend/gridwend.hpp>' >"$work/library.cpp"
# intrin.h is for MSVC alone.
$compile -MM "$work/library.cpp" | grep -o 'include/[^ ]*' | xargs grep -h '^#include <' | grep -v intrin.h |
    sort -u >"$work/standard.cpp"
library=$(best_of_five -c "$work/library.cpp" -o "$work/out")
standard=$(best_of_five -c "$work/standard.cpp" -o "$work/out")

${CXX:-g++} --version | sed -n 1p
awk "BEGIN { printf \"Including gridwend.hpp: $library s, %.2f times its standard headers ($standard s)\n\", $library / $standard }"
for level in -O0 -O2; do
    seconds=$(best_of_five $level $game -o "$work/game")
    echo "One path at $level: $seconds s to build, $(size "$work/game" | awk 'NR == 2 { print $1 }') bytes of code and constants"
done
