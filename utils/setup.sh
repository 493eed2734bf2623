# shellcheck shell=bash
# Functions that install what is missing and build the project, for run.sh,
# test.sh, bench/run.sh and .ci/run to source. Progress goes to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build
llvm_version=22
# shellcheck disable=SC2034 # For the scripts that source this one.
llvm_tools=/usr/lib/llvm-$llvm_version/bin

product_packages=(
  "clang-$llvm_version" "libclang-$llvm_version-dev"
  "libclang-cpp$llvm_version-dev" "llvm-$llvm_version-dev"
  "llvm-$llvm_version-tools" libtbb-dev libze-dev libze1 ocl-icd-opencl-dev
  libxxhash-dev cmake ninja-build
)

fail() {
  echo "${0##*/}: $*" >&2
  exit 1
}

# Installs those of the given Debian packages that are missing.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt-get here; assuming that these are installed: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  if ((EUID != 0)); then
    command -v sudo >/dev/null ||
      fail "there is no sudo; as root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get -qq update >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq install --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# Debian's PoCL cannot read SPIR-V, so the tests use conda-forge's.
install_pocl() {
  [[ ! -d $build/deps/pocl/etc/OpenCL/vendors ]] || return 0
  if command -v micromamba >/dev/null; then
    micromamba create --quiet --yes --prefix "$build/deps/pocl" \
      --override-channels --channel conda-forge pocl-cpu=7.1 >&2
  else
    echo "There is no micromamba to install PoCL with; its tests will not run." >&2
  fi
}

is_configured() {
  [[ -f $build/build.ninja ]]
}

# Configures build/ with the given CMake options, keeping any earlier ones.
configure() {
  is_configured || set -- -G Ninja "-DCMAKE_C_COMPILER=clang-$llvm_version" \
    "-DCMAKE_CXX_COMPILER=clang++-$llvm_version" "$@"
  cmake -S "$root" -B "$build" --log-level=WARNING "$@" >&2
}

build_product() {
  install_packages "${product_packages[@]}"
  is_configured || configure -DGFX_TESTS=OFF
  ninja -C "$build" -j "$(nproc)" {passes,jit,runtime,utils}/all >&2
}

# Takes CMake options.
build_tests() {
  install_packages "${product_packages[@]}" spirv-tools intel-opencl-icd libgtest-dev
  install_pocl
  configure -DGFX_TESTS=ON "$@"
  ninja -C "$build" -j "$(nproc)" >&2
}
