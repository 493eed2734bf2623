#!/usr/bin/env bash
# Builds the benchmark's contenders and compares them; see README.md.
set -euo pipefail
# shellcheck source=utils/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../setup.sh"

usage="usage: $0 gpu|cpu [KERNEL...]"
case ${1-} in
  gpu | cpu) ;;
  -h | --help) echo "$usage" && exit ;;
  --version) show_version && exit ;;
  *) echo "$usage" >&2 && exit 2 ;;
esac
target=$1
shift
[[ -x $build/bin/gfxcc ]] ||
  fail "build gfx-offload first, as with utils/run.sh examples/vector_add.cpp"

bench=$root/utils/bench
example=$root/examples/conduction
arch=${CUDA_ARCH:-sm_90}
if [[ $target == gpu ]]; then
  out=$build/bench/$arch size=large
  export GFX_DEVICE=cuda
else
  out=$build/bench/cpu size=small
  export GFX_DEVICE=cpu
fi
mkdir -p "$out"/{core,more,shapes,algorithms,program}
rm -f "$out"/*.json

# Sorts the named loops into their sets.
core=() more=() shapes=() algorithms=() program=()
for kernel; do
  if grep -qF "wanted(\"$kernel\")" "$bench/more-main.c"; then
    more+=("--kernel=$kernel")
  elif grep -qF "wanted(\"$kernel\")" "$bench/shapes-main.c"; then
    shapes+=("--kernel=$kernel")
  elif grep -qF "wanted(\"$kernel\")" "$bench/algorithms-main.c"; then
    algorithms+=("--kernel=$kernel")
  elif [[ $kernel == conduction ]]; then
    program+=("--kernel=$kernel")
  else
    core+=("--kernel=$kernel")
  fi
done
sets=()
if (($# == 0 || ${#core[@]})); then sets+=(core); fi
if (($# == 0 || ${#more[@]})); then sets+=(more); fi
if (($# == 0 || ${#shapes[@]})); then sets+=(shapes); fi
if [[ $target == gpu ]] && (($# == 0 || ${#algorithms[@]})); then sets+=(algorithms); fi
if (($# == 0 || ${#program[@]})); then sets+=(program); fi

up_to_date() {
  local source
  for source in "$bench"/*.{c,h,cu,cuh,sh} "$example"/*; do
    [[ $1 -nt $source ]] || return 1
  done
}

# Starts building a program, unless it is up to date.
programs=() builds=()
start_build() {
  up_to_date "$1" && return
  command -v "$2" >/dev/null || fail "${1##*/} needs $2 on PATH"
  programs+=("$1")
  "${@:2}" -lm -o "$1" &
  builds+=($!)
}

cuda=(nvcc -O3 "-arch=$arch")
openmp=(-O3 -march=native -fno-math-errno -fopenmp -DOMP_HOST)
for set in "${sets[@]}"; do
  cd "$out/$set"
  if [[ $set == core ]]; then prefix=$bench/; else prefix=$bench/$set-; fi
  up_to_date main.o || gcc -O2 -c "${prefix}main.c" -o main.o
  # The compiler may have changed even if the loops have not.
  rm -f gfx gfx-omp
  if [[ $set == program ]]; then
    sources=("$example"/{material,mesh,solver}.c main.o)
    start_build clang-omp "$llvm_tools/clang" "${openmp[@]}" "${sources[@]}"
    start_build gfx "$build/bin/gfxcc" "${openmp[@]}" -qoffload-all "${sources[@]}"
    continue
  elif [[ $set == algorithms ]]; then
    start_build cub "${cuda[@]}" "${prefix}kernels.cu" main.o
    start_build gfx "$build/bin/gfxc++" -O2 -qstdpar "$bench/algorithms.cpp" main.o
    continue
  elif [[ $target == cpu ]]; then
    start_build clang-omp "$llvm_tools/clang" "${openmp[@]}" "${prefix}loops.c" main.o
    start_build gcc-omp gcc "${openmp[@]}" "${prefix}loops.c" main.o
  else
    start_build cuda "${cuda[@]}" "${prefix}kernels.cu" main.o
    [[ $set != core ]] ||
      start_build cuda-libs "${cuda[@]}" "${prefix}kernels.cu" main.o -DLIBRARY -lcublas -lcusparse
  fi
  start_build gfx "$build/bin/gfxcc" -O2 "${prefix}loops.c" main.o
  if [[ $target == gpu ]]; then
    start_build gfx-omp "$build/bin/gfxcc" -O2 -DOMP_TARGET -qopenmp-offload=gfx \
      "${prefix}loops.c" main.o
  fi
done
[[ $target == cpu ]] || start_build "$out/ceilings" "${cuda[@]}" "$bench/ceilings.cu"
for job in "${!builds[@]}"; do
  wait "${builds[job]}" || fail "cannot build ${programs[job]##*/}"
done

status=0
for set in "${sets[@]}"; do
  cd "$out/$set"
  # The first contender is the baseline. The whole program chooses its own sides.
  backup=0
  case $target/$set in
    */program) contenders=(./clang-omp ./gfx) backup=1 ;;
    */algorithms) contenders=(./cub ./gfx) ;;
    gpu/core) contenders=(./cuda ./cuda-libs ./gfx ./gfx-omp) ;;
    gpu/*) contenders=(./cuda ./gfx ./gfx-omp) ;;
    *) contenders=(./clang-omp ./gcc-omp ./gfx) ;;
  esac
  declare -n only=$set
  GFX_CPU_BACKUP=$backup "$bench/compare.py" "${only[@]}" "--json=$out/$set.json" "$size" \
    "${contenders[@]}" || status=1
  echo
done
[[ $target == cpu ]] || "$out/ceilings" | tee "$out/ceilings.json"
exit "$status"
