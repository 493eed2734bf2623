# shellcheck shell=bash
# Functions that install what is missing and build the project, for run.sh,
# test.sh, bench/run.sh and .ci/run to source. Progress goes to standard error.
# GFX_LLVM_VERSION=19 or 22 chooses LLVM.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build

fail() {
  echo "${0##*/}: $*" >&2
  exit 1
}

show_version() {
  sed -n 's/^project(GfxOffload VERSION \([0-9.]*\).*/gfx-offload \1/p' "$root/CMakeLists.txt"
}

apt_has() {
  [[ $(LC_ALL=C apt-cache policy "$1" 2>/dev/null) == *"Candidate: "[0-9]* ]]
}

# Prints the version of LLVM that build/ is configured for, if any.
configured_llvm() {
  [[ ! -f $build/CMakeCache.txt ]] ||
    sed -n 's/^GFX_LLVM_VERSION:[A-Z]*=//p' "$build/CMakeCache.txt"
}

# shellcheck disable=SC2034 # For the scripts that source this one.
choose_llvm() {
  llvm_version=${GFX_LLVM_VERSION:-$(configured_llvm)}
  if [[ ! $llvm_version ]]; then
    llvm_version=19
    if command -v clang-22 >/dev/null || apt_has clang-22; then
      llvm_version=22
    fi
  fi
  llvm_tools=/usr/lib/llvm-$llvm_version/bin
  case $llvm_version in
    19) lit=/usr/lib/llvm-19/build/utils/lit/lit.py ;;
    22) lit=$llvm_tools/lit ;;
    *) fail "GFX_LLVM_VERSION must be 19 or 22, not '$llvm_version'" ;;
  esac
}
choose_llvm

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
    apt-get -qq -o DPkg::Lock::Timeout=300 install --no-install-recommends \
    "${missing[@]}" >&2 </dev/null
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

# LLVM 19 has no SPIR-V back end. PoCL brings this Translator with it.
install_translator() {
  if [[ $llvm_version != 19 ]] || command -v llvm-spirv-19 >/dev/null ||
    [[ -x $build/deps/pocl/bin/llvm-spirv-19 ||
      -x $build/deps/translator/bin/llvm-spirv-19 ]]; then
    return
  elif apt_has llvm-spirv-19; then
    install_packages llvm-spirv-19
  elif command -v micromamba >/dev/null; then
    micromamba create --quiet --yes --prefix "$build/deps/translator" \
      --override-channels --channel conda-forge llvm-spirv-19 >&2
  else
    echo "There is no llvm-spirv-19 in apt, and no micromamba to install it" \
      "with; loops will not run on Level Zero or OpenCL." >&2
    return
  fi
  ! is_configured || configure
}

# Programs built with -fopenmp need libomp. Debian's packages for different
# versions conflict, and apt would remove the user's own to make room.
install_libomp() {
  local package=libomp-$llvm_version-dev others
  # The packages for LLVM 19 and 22 both use libomp5-19.
  others=$(dpkg-query -Wf '${db:Status-Status} ${Package}\n' 'libomp-*-dev' 'libomp5-*' 2>/dev/null |
    sed -n "/ $package$/d; / libomp5-19$/d; s/^installed //p" | xargs) || true
  if [[ ! $others ]]; then
    install_packages "$package"
  elif ! is_configured; then
    echo "Programs built with -fopenmp need $package, which would remove $others." \
      "To allow that, run as root: apt-get install $package" >&2
  fi
}

# The tests take the libomp of either LLVM, since only one can be installed.
# LLVM 19 has its offloading runtime in the same package.
install_openmp() {
  if [[ $llvm_version == 22 || -e /usr/lib/llvm-22/lib/libomp.so ]]; then
    install_packages clang-22 clang-tools-22 libomp-22-dev liboffload-22-dev
  else
    install_packages clang-tools-19 libomp-19-dev
  fi
}

# What the tests build programs with: lld, the sanitizers' libraries, ccache and ocloc.
install_build_tools() {
  install_packages "lld-$llvm_version" "libclang-rt-$llvm_version-dev" ccache intel-opencl-icd
}

install_product_packages() {
  # Installing these refreshes apt's lists, which a new machine lacks.
  install_packages cmake make ninja-build libze-dev libze1 \
    ocl-icd-opencl-dev libxxhash-dev libelf-dev nlohmann-json3-dev spirv-tools
  choose_llvm
  install_packages "clang-$llvm_version" "libclang-$llvm_version-dev" \
    "llvm-$llvm_version-dev" "llvm-$llvm_version-tools"
}

is_configured() {
  [[ -f $build/build.ninja && $(configured_llvm) == "$llvm_version" ]]
}

# Configures build/ with the given CMake options, keeping any earlier ones
# unless they were for another LLVM.
configure() {
  is_configured || set -- --fresh -G Ninja "-DGFX_LLVM_VERSION=$llvm_version" \
    "-DCMAKE_C_COMPILER=clang-$llvm_version" \
    "-DCMAKE_CXX_COMPILER=clang++-$llvm_version" "$@"
  cmake -S "$root" -B "$build" --log-level=WARNING "$@" >&2
}

build_product() {
  install_product_packages
  install_libomp
  install_translator
  is_configured || configure -DGFX_TESTS=OFF
  ninja -C "$build" -j "$(nproc)" {passes,jit,runtime,utils}/all >&2
}

# Takes CMake options.
build_tests() {
  install_product_packages
  install_packages libgtest-dev libopenmpi-dev openmpi-bin
  install_build_tools
  install_openmp
  install_pocl
  install_translator
  configure -DGFX_TESTS=ON "$@"
  ninja -C "$build" -j "$(nproc)" >&2
}
