#!/usr/bin/env bash
# Builds and runs the project beside this file in each way that
# docs/guide/ship.md describes. .ci/install runs it in a folder that holds
# project/, packed/*.deb, installed/ and repository/. Takes names of checks, or
# runs them all.
set -Eeuo pipefail
trap 'echo "check.sh:$LINENO: failed: $BASH_COMMAND" >&2' ERR

unset "${!GFX_@}" CFLAGS CXXFLAGS LDFLAGS LD_LIBRARY_PATH
export CC=clang-$LLVM_VERSION CXX=clang++-$LLVM_VERSION XDG_CACHE_HOME=$PWD/cache
export GFX_DEVICE=opencl GFX_CPU_BACKUP=0 GFX_LOG_OFFLOAD=1
work=$PWD

[[ ! -e $CHECKOUT/build/lib/libgfxrt.so && ! -e $CHECKOUT/include/cilk ]]
dpkg-deb --extract packed/*.deb unpacked
mv installed "moved with spaces"
ln -s "moved with spaces" "a link"
deb=$work/unpacked/usr
moved="$work/a link"

# Runs a command, and keeps its output in 'log'. Its status must be the first argument.
expect() {
  local status=0
  "${@:2}" >log 2>&1 || status=$?
  ((status == $1)) || { cat log >&2; echo "status $status, not $1: ${*:2}" >&2; return 1; }
}

# The last output must have so many lines that match.
logged() {
  [[ $(grep -cE -- "$2" log) == "$1" ]] || { cat log >&2; echo "not $1 of: $2" >&2; return 1; }
}

# The command's four loops must be right, and run as the first argument says.
runs() {
  expect 0 "${@:2}"
  logged 1 '^0 wrong$'
  logged 4 "device=$1"
}

offloads() { runs 'opencl:0 code=(jit|cache)' "$@"; }

# Configures the project in the given folder, with the given options, and builds it.
build() {
  expect 0 cmake -S project -B "$@" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
  expect 0 cmake --build "$1" --target application --parallel "$(nproc)"
}

# In a folder that has been built, an example of each dialect must be right on the device.
offloads_dialects() {
  local example examples=(pi 'conduction 30' openmp openacc algorithms)
  expect 0 cmake --build "$1" --target "${examples[@]% *}" --parallel "$(nproc)"
  for example in "${examples[@]}"; do
    # shellcheck disable=SC2086 # One has an argument.
    expect 0 "$1"/$example
    logged 1 ': correct$'
    expect 0 grep -F device=opencl <<<"$(<log)"
  done
}

# One build after a change to the file must compile just the four files with loops.
rebuilds() {
  touch "$2"
  expect 0 cmake --build "$1" --target application
  logged 4 'Building C(XX)? object CMakeFiles'
  expect 0 cmake --build "$1" --target application
  logged 0 Building
}

# Installs the project, which must bring exactly the documented files.
ship() {
  rm -rf shipped
  expect 0 cmake --install "$1" --prefix shipped
  expect 0 diff <(find shipped ! -type d -printf '%P\n' | LC_ALL=C sort) <(printf '%s\n' \
    bin/application bin/gfx-jit lib/libgfxorc.so lib/libgfxrt.so.1 lib/libtotal.so)
}

check_contents() {
  expect 0 diff <(cd "$deb" && find . | sort) <(cd "$moved" && find . | sort)
  expect 1 grep -rlF "$CHECKOUT/" "$deb/" "$moved/"
  expect 0 find "$deb/" "$moved/" -type l \( -lname '/*' -o -xtype l \) ! -name gfx-llvm-spirv
  logged 0 .
  expect 0 python3 repository/test/manual/check_links.py "$deb/share/doc/gfx-offload"
  expect 0 readelf -d "$deb"/lib/gfx-offload/{lib/*.so,bin/gfx-*[to]}
  logged 1 'SONAME.*libgfxrt\.so\.[0-9]'
  logged 0 'PATH.*(\[:|::|:\])'
  expect 0 dpkg-deb --field packed/*.deb Depends
  logged 1 "clang-$LLVM_VERSION .*libllvm$LLVM_VERSION"
  logged 0 'libze|opencl|cuda'
  expect 0 dpkg-checkbuilddeps -I -d "$(<log)" <(echo 'Source: none')
  expect 0 dpkg-deb --field packed/*.deb Recommends
  logged 1 "libomp-$LLVM_VERSION-dev"
}

check_cmake() {
  build from-deb -G Ninja -DCMAKE_PREFIX_PATH="$deb"
  offloads from-deb/application
  offloads_dialects from-deb
  expect 0 "$deb/bin/gfx-info" from-deb/application
  logged 1 'skl .*tgllp '
  rebuilds from-deb "$deb/lib/gfx-offload/lib/GfxFrontend.so"

  build from-moved -G 'Unix Makefiles' -DCMAKE_PREFIX_PATH="$moved" -DCMAKE_BUILD_TYPE=Release
  offloads from-moved/application
  offloads_dialects from-moved
  rebuilds from-moved "$moved/lib/gfx-offload/bin/gfx-jit"
}

check_refusals() {
  local compiler
  for compiler in gcc "clang-$OTHER_LLVM"; do
    expect 1 env CC="$compiler" cmake --fresh -S project -B refused -DCMAKE_PREFIX_PATH="$deb"
    logged 1 "needs clang-$LLVM_VERSION"
  done
  expect 1 "clang-$OTHER_LLVM" -fpass-plugin="$deb/lib/gfx-offload/lib/GfxOffload.so" \
    -c project/main.c
  logged 1 "is for clang-$LLVM_VERSION .* but LLVM $OTHER_LLVM"
}

check_make() {
  cp -r project wrapped
  expect 0 env PATH="$moved/bin:$PATH" make -C wrapped CC=gfxcc CXX=gfxc++ \
    CFLAGS='-O2 -qopenmp-offload=gfx'
  offloads wrapped/application

  expect 0 "$moved/bin/gfxcc" --version
  [[ $(head -n 1 log) == "$("$CC" --version | sed -n 1p)" ]]
  logged 1 '^gfxcc is gfx-offload [0-9]'
  expect 0 "$moved/bin/gfxc++" --help
  logged 1 '^  -qno-offload '
  expect 0 env CC="$moved/bin/gfxcc" CXX="$moved/bin/gfxc++" cmake -S project -B detected \
    -DCMAKE_PREFIX_PATH="$moved"
  logged 2 "identification is Clang $LLVM_VERSION"
}

check_pkg_config() {
  local ask=(env PKG_CONFIG_PATH="$moved/lib/pkgconfig" pkg-config gfx-offload)
  local headers=$moved/lib/gfx-offload/include/gfx/openmp
  local openmp="-fopenmp -fplugin-arg-gfx-openmp -isystem '$headers'"
  cp -r project flagged
  expect 0 make -C flagged CC="$("${ask[@]}" --variable=cc)" CXX="$("${ask[@]}" --variable=cxx)" \
    CPPFLAGS="$("${ask[@]}" --cflags) -Wall -Wextra -pedantic -Werror" CFLAGS="$openmp" \
    LDLIBS="$("${ask[@]}" --libs) -fopenmp"
  offloads flagged/application
}

check_tools() {
  build tools -G Ninja -DCMAKE_PREFIX_PATH="$deb"
  local clangd=("clangd-$LLVM_VERSION" --compile-commands-dir=tools --check-locations=false)
  local tidy=("clang-tidy-$LLVM_VERSION" -p tools '--checks=-*,readability-isolate-declaration')
  local file
  for file in scale.c shift.c total.cpp; do
    expect 0 "${clangd[@]}" --check="project/$file"
  done
  expect 0 "${tidy[@]}" project/{scale.c,shift.c,total.cpp}
  logged 1 'total.cpp:.* warning: multiple declarations'

  expect 3 "${clangd[@]}" --check=project/negate.c
  logged 2 "expected '\]'"
  expect 0 "${tidy[@]}" --load="$deb/lib/gfx-offload/lib/GfxOffload.so" project/negate.c
}

check_shipping() {
  cp -a "$deb" toolkit
  build shipping -G Ninja -DCMAKE_PREFIX_PATH="$work/toolkit"
  ship shipping
  rm -r toolkit shipping
  local on_cpu=(env GFX_DEVICE=cpu GFX_HOST_JIT_WORK=0 shipped/bin/application)
  offloads shipped/bin/application
  runs 'cpu code=jit' "${on_cpu[@]}"

  rm shipped/lib/libgfxorc.so
  offloads shipped/bin/application
  runs 'cpu code=static' "${on_cpu[@]}"

  rm shipped/bin/gfx-jit
  runs 'opencl:0 code=spirv' shipped/bin/application
  runs 'cpu code=static' "${on_cpu[@]}"

  rm shipped/lib/libgfxrt.so.1
  expect 127 shipped/bin/application
  logged 1 'libgfxrt.so.1: cannot open'
}

check_fetch() {
  build fetched -G Ninja -DREPOSITORY="file://$work/repository" -DGFX_CXX_FLAGS=-O0
  offloads fetched/application
  offloads_dialects fetched
  local ours=fetched/_deps/gfxoffload-build
  rebuilds fetched "$ours/passes/CMakeFiles/gfx_layer_passes_loader.dir/loader/Loader.cpp.o"

  [[ ! -e $ours/test && ! -e fetched/CPackConfig.cmake ]]
  expect 0 grep -x 'CMAKE_BUILD_TYPE:STRING=' fetched/CMakeCache.txt
  expect 0 grep '"command"' fetched/compile_commands.json
  logged 5 ' -c [^ ]*/project/[^/]*$'
  logged 0 ' -c [^ ]*/_deps/'
  logged 0 '-O[0-9]|-std=c\+\+20|visibility|llvm-[0-9]+/include'
  ship fetched
  rm -rf fetched
  offloads shipped/bin/application
}

(($#)) || set -- contents cmake refusals make pkg_config tools shipping fetch
for name; do
  echo "Checking the package: $name"
  "check_$name"
done
