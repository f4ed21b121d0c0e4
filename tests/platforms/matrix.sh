#!/usr/bin/env bash
# Builds the golden hash for each platform below, with warnings as errors and hostile macros, and runs it.
# Usage: matrix.sh [all | quick | renew | <row>...]      A missing tool fails its row. JOBS rows run at once.
# A row's conda-forge package is installed under TOOLCHAIN_DIR on first use.
set -euo pipefail
script=$(realpath "$0")
cd "$(dirname "$script")/../.."
mkdir -p "${BUILD_DIR:=$PWD/build/matrix}"
: "${TOOLCHAIN_DIR:=$BUILD_DIR/toolchains}"

# name | in the quick set | conda-forge package | compiler and flags | what runs the program
# WebAssembly stays at -O1, which needs no Binaryen: the one that conda-forge pairs with Emscripten is too old for it.
table="
gcc         |       |                        | g++ -O2                                                  |
gcc-O0      |       |                        | g++ -O0                                                  |
fast-math   | quick |                        | g++ -O3 -ffast-math -march=native -DNDEBUG               |
clang       |       |                        | clang++-22 -O2 -fno-exceptions -fno-rtti                 |
clang-fast  |       |                        | clang++-22 -O3 -ffast-math -march=native                 |
libc++      |       |                        | clang++-22 -O1 -stdlib=libc++                            |
32-bit      | quick |                        | clang++-22 -O1 --target=i686-linux-gnu -mno-sse -static  | qemu-i386
arm64       | quick | gxx_impl_linux-aarch64 | aarch64-conda-linux-gnu-g++ -O2 -static                  | qemu-aarch64
windows     |       | gxx_impl_win-64        | x86_64-w64-mingw32-g++ -O2 -static                       | wine
webassembly |       | emscripten             | em++ -O1 -sALLOW_MEMORY_GROWTH -Wno-version-check        | node
"

build_and_run() {
    local name=$1 package=$2 compiler flags runner=$4 program=$BUILD_DIR/$1 launcher=()
    read -r compiler flags <<<"$3"
    case $name in
        windows) program+=.exe ;;
        webassembly) program+=.js ;;
    esac
    if [ -n "$package" ]; then
        local micromamba=(micromamba --root-prefix "$TOOLCHAIN_DIR/micromamba-$name")
        [ -d "$TOOLCHAIN_DIR/$name/bin" ] || "${micromamba[@]}" create --yes --quiet --prefix "$TOOLCHAIN_DIR/$name" \
            --override-channels --channel conda-forge "$package" || return
        launcher=("${micromamba[@]}" run --prefix "$TOOLCHAIN_DIR/$name")
    fi
    # GCC fuses multiplications and additions at -O1 only with this flag.
    [[ $compiler != *g++ ]] || flags+=" -fexpensive-optimizations"
    local compile=("${launcher[@]}" "$compiler" -std=c++23 $(cat cmake/strict_warnings.txt) -Werror -Iinclude -Itests)
    # An included part must precede golden.cpp alone, because hostile_macros.cpp must precede the library.
    printf '#include "%s"\n' "$PWD"/tests/platforms/golden{_*.hpp,.cpp} >"$BUILD_DIR/$name.cpp"
    "${compile[@]}" $flags ${EXTRA_FLAGS:-} -o "$program" "$BUILD_DIR/$name.cpp" tests/platforms/hostile_macros.cpp \
        tests/support/maps.cpp || return
    WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' WINEPREFIX=$BUILD_DIR/wine $runner "$program"
}

# Builds and runs one row, and writes all that it prints to its log.
check_row() {
    local package command runner log=$BUILD_DIR/$1.log
    if ! IFS='|' read -r _ _ package command runner < <(grep "^$1 " <<<"$table"); then
        echo "No such row: $1" >&2
        return 1
    fi
    if build_and_run "$1" "${package// /}" "$command" "$runner" >"$log" 2>&1; then
        printf 'ok      %-12s %s (%d s)\n' "$1" "$(grep -o '0x[0-9A-F]*' "$log" | tail -n 1)" "$SECONDS"
    else
        echo "FAILED  $1"
        head -n 40 "$log"
        return 1
    fi
}

case ${1:-all} in
    --row) check_row "$2"; exit ;;
    renew)
        check_row gcc-O0 >/dev/null || true
        hash=$(awk '/^total/ { print $2 }' "$BUILD_DIR/gcc-O0.log")
        sed -i "s/0x[0-9A-F]*/${hash:?the build failed, see $BUILD_DIR/gcc-O0.log}/" tests/platforms/golden_hash.hpp
        echo "The golden hash is $hash."
        exit ;;
    all) rows=$(awk 'NF { print $1 }' <<<"$table") ;;
    quick)
        rows=$(awk '$3 == "quick" { print $1 }' <<<"$table")
        # A third of the compile time.
        export EXTRA_FLAGS="-O1 -Dalways_inline=unused" ;;
    *) rows=$* ;;
esac
xargs -n 1 -P "${JOBS:-$(nproc)}" bash "$script" --row <<<"$rows"
