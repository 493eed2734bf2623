#!/usr/bin/env bash
# Installs what is missing, builds gfx-offload, then compiles a file and runs it.
set -euo pipefail
# shellcheck source=utils/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

usage="usage: $0 FILE.c|FILE.cpp [ARGUMENT...]"
case ${1-} in
  -h | --help) echo "$usage" && exit ;;
  --version) show_version && exit ;;
  *.c) compiler=(gfxcc) ;;
  *.cpp | *.cc | *.cxx | *.C) compiler=(gfxc++ -std=gnu++20) ;;
  *) echo "$usage" >&2 && exit 2 ;;
esac
file=$1
shift
[[ -f $file ]] || fail "there is no file '$file'"
[[ $file != [-@]* ]] || file=./$file

build_product

scratch=$(mktemp -d -p "$build" run.XXXXXX)
trap 'rm -rf "$scratch"' EXIT
program=$scratch/$(basename "${file%.*}")
"$build/bin/${compiler[0]}" "${compiler[@]:1}" -O2 "$file" -lm -o "$program"
"$program" "$@"
