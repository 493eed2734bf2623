#!/usr/bin/env bash
# Builds the benchmark's contenders and compares them; see README.md.
set -euo pipefail
# shellcheck source=utils/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../setup.sh"

usage="usage: $0 gpu|cpu [KERNEL...]"
case ${1-} in
  gpu | cpu) ;;
  -h | --help) echo "$usage" && exit ;;
  *) echo "$usage" >&2 && exit 2 ;;
esac
target=$1
shift
[[ -x $build/bin/gfxcc ]] ||
  fail "build gfx-offload first, as with utils/run.sh examples/vector_add.cpp"

bench=$root/utils/bench
mkdir -p "$build/bench"
cd "$build/bench"
gcc -O2 -c "$bench/main.c"

# Starts building a contender. The first one is the baseline.
contenders=() builds=()
contender() {
  contenders+=("./$1")
  "${@:2}" main.o -lm -o "$1" &
  builds+=($!)
}

if [[ $target == gpu ]]; then
  command -v nvcc >/dev/null || fail "the CUDA contenders need nvcc on PATH"
  cuda=(nvcc -O3 "-arch=${CUDA_ARCH:-sm_90}" "$bench/kernels.cu")
  contender cuda "${cuda[@]}"
  contender cuda-libs "${cuda[@]}" -DLIBRARY -lcublas -lcusparse
  size=large
  export GFX_DEVICE=cuda
else
  openmp=(-O3 -march=native -fno-math-errno -fopenmp -DOMP_HOST "$bench/loops.c")
  contender clang-omp "$llvm_tools/clang" "${openmp[@]}"
  contender gcc-omp gcc "${openmp[@]}"
  size=small
  export GFX_DEVICE=cpu
fi
contender gfx "$build/bin/gfxcc" -O2 "$bench/loops.c"

for job in "${!builds[@]}"; do
  wait "${builds[job]}" || fail "cannot build ${contenders[job]#./}"
done
GFX_CPU_BACKUP=0 "$bench/compare.py" "${@/#/--kernel=}" "$size" "${contenders[@]}"
