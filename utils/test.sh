#!/usr/bin/env bash
# Installs what is missing, builds gfx-offload and runs all of its tests.
# With --strict, warnings are errors and only a test that needs a GPU may skip.
# With --quick, it runs only those that most changes need.
set -euo pipefail
# shellcheck source=utils/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

usage="usage: $0 [--strict | --quick]"
strict=
programs=(gfx-unit-tests gfx-backend-tests)
choice=()
case $* in
  "") ;;
  --strict) strict=ON ;;
  --quick)
    programs=(gfx-unit-tests)
    choice=("-Ddevices=cpu,cpu-jit" -Dbuilds=O2
      --filter-out 'fuzz/|manual|planted|huge_loops|driver_faults|process_|halo_')
    ;;
  -h | --help) echo "$usage" && exit ;;
  --version) show_version && exit ;;
  *) echo "$usage" >&2 && exit 2 ;;
esac

build_tests ${strict:+-DCMAKE_COMPILE_WARNING_AS_ERROR=ON}

# Intel's driver leaves files in the working folder.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

run_unit_tests() (
  export XDG_CACHE_HOME=$scratch/cache POCL_CACHE_DIR=$build/deps/pocl-cache
  vendors=$build/deps/pocl/etc/OpenCL/vendors
  [[ ! -d $vendors ]] || export OCL_ICD_VENDORS=$vendors
  unset "${!GFX_@}"
  "$build/bin/$1" --gtest_brief=1 "--gtest_output=xml:$1.xml"
)

status=0
reports=(lit.xml)
runs=()
for program in "${programs[@]}"; do
  run_unit_tests "$program" >"$program.log" 2>&1 &
  runs+=($!)
  reports+=("$program.xml")
done
"$lit" --succinct --verbose --xunit-xml-output lit.xml \
  ${strict:+--param=strict} "${choice[@]}" "$build/test" || status=1
for run in "${runs[@]}"; do
  wait "$run" || status=1
done
cat gfx-*-tests.log
python3 "$root/test/summarize.py" ${strict:+--strict} "${reports[@]}" || status=1
exit $status
