# gfx_offload(), and the targets that it uses. An installed package and a build
# inside another project both include this file.

# Declares GfxOffload::gfxrt, ::gfxorc and ::gfx-jit for the files under `root`.
# Objects are rebuilt when one of the files after `abi` changes.
function(_gfx_declare_targets root include llvm abi)
  add_library(GfxOffload::gfxrt SHARED IMPORTED GLOBAL)
  set_target_properties(GfxOffload::gfxrt PROPERTIES
    IMPORTED_LOCATION "${root}/lib/libgfxrt.so.${abi}"
    IMPORTED_SONAME libgfxrt.so.${abi}
    INTERFACE_INCLUDE_DIRECTORIES "${include}"
    GFX_PLUGIN "${root}/lib/GfxOffload.so"
    GFX_LLVM_VERSION ${llvm}
    GFX_COMPILER_FILES "${ARGN}")
  add_library(GfxOffload::gfxorc MODULE IMPORTED GLOBAL)
  set_target_properties(GfxOffload::gfxorc PROPERTIES
    IMPORTED_LOCATION "${root}/lib/libgfxorc.so")
  add_executable(GfxOffload::gfx-jit IMPORTED GLOBAL)
  set_target_properties(GfxOffload::gfx-jit PROPERTIES
    IMPORTED_LOCATION "${root}/bin/gfx-jit")
endfunction()

# Sets `result` to a message if a compiler of the project is not clang `llvm`.
function(_gfx_check_compilers llvm result)
  set(${result} "" PARENT_SCOPE)
  foreach(language C CXX)
    set(found "${CMAKE_${language}_COMPILER_ID} ${CMAKE_${language}_COMPILER_VERSION}")
    if(CMAKE_${language}_COMPILER_LOADED AND NOT found MATCHES "^Clang ${llvm}\\.")
      string(CONCAT problem
        "This gfx-offload needs clang-${llvm}, but the ${language} compiler is ${found}. "
        "Configure a new build folder with\n"
        "  -DCMAKE_C_COMPILER=clang-${llvm} -DCMAKE_CXX_COMPILER=clang++-${llvm}")
      set(${result} "${problem}" PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

# target_link_libraries() would forbid one of its two signatures to the caller.
function(_gfx_link_privately target library)
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${library})
  get_target_property(type ${target} TYPE)
  if(type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
    set_property(TARGET ${target} APPEND PROPERTY
      INTERFACE_LINK_LIBRARIES "$<LINK_ONLY:${library}>")
  endif()
endfunction()

function(_gfx_link_openmp target llvm)
  find_package(OpenMP QUIET)
  if(NOT OpenMP_FOUND)
    message(FATAL_ERROR "gfx_offload(${target}) needs libomp for OpenMP. Install libomp-${llvm}-dev.")
  endif()
  foreach(language C CXX)
    if(TARGET OpenMP::OpenMP_${language})
      _gfx_link_privately(${target} OpenMP::OpenMP_${language})
    endif()
  endforeach()
endfunction()

# gfx_offload(target [OPENMP] [OFFLOAD_ALL] [OPENACC] [STDPAR] [ARCH name...])
function(gfx_offload target)
  cmake_parse_arguments(PARSE_ARGV 1 gfx "OPENMP;OFFLOAD_ALL;OPENACC;STDPAR" "" ARCH)
  if(DEFINED gfx_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "gfx_offload() does not take '${gfx_UNPARSED_ARGUMENTS}'. "
                        "Write gfx_offload(target [OPENMP] [OFFLOAD_ALL] [OPENACC] [STDPAR] "
                        "[ARCH name...]).")
  endif()
  if(NOT TARGET ${target})
    message(FATAL_ERROR "gfx_offload(): there is no target '${target}'. "
                        "Call it after add_executable() or add_library().")
  endif()

  get_target_property(llvm GfxOffload::gfxrt GFX_LLVM_VERSION)
  _gfx_check_compilers(${llvm} problem)
  if(problem)
    message(FATAL_ERROR "${problem}")
  endif()

  get_target_property(plugin GfxOffload::gfxrt GFX_PLUGIN)
  set(options "-fpass-plugin=${plugin}" "-fplugin=${plugin}" "SHELL:-include gfx/prelude.h")
  # Unlike OBJECT_DEPENDS, this also reaches sources that are added later.
  get_target_property(compiler_files GfxOffload::gfxrt GFX_COMPILER_FILES)
  list(TRANSFORM compiler_files PREPEND -Xclang=-fdepfile-entry=)
  list(APPEND options ${compiler_files})

  if(gfx_ARCH)
    list(JOIN gfx_ARCH "," architectures)
    list(APPEND options "SHELL:-Xclang -mllvm -Xclang \"-mgpu-arch=${architectures}\"")
  endif()
  if(gfx_OFFLOAD_ALL)
    list(APPEND options -fplugin-arg-gfx-offload-all)
    set(gfx_OPENMP TRUE)
  endif()
  # Each of these has an argument of the plugin and a folder of headers by its name.
  get_target_property(include GfxOffload::gfxrt INTERFACE_INCLUDE_DIRECTORIES)
  foreach(dialect OPENMP OPENACC STDPAR)
    if(gfx_${dialect})
      string(TOLOWER ${dialect} name)
      list(APPEND options -fplugin-arg-gfx-${name})
      target_include_directories(${target} SYSTEM PRIVATE "${include}/gfx/${name}")
    endif()
  endforeach()
  if(gfx_OPENMP)
    _gfx_link_openmp(${target} ${llvm})
  elseif(gfx_OPENACC)
    # clang has to compile the atomics, but the program needs no libomp.
    list(APPEND options -Xclang=-fopenmp -D__gfx_no_libomp -fplugin-arg-gfx-no-host-openmp -U_OPENMP)
  endif()
  if(gfx_OPENACC)
    list(APPEND options -D_OPENACC=201811)
  endif()
  # The standard library's own versions use oneTBB wherever it is installed.
  if(gfx_STDPAR AND EXISTS /usr/include/tbb/tbb.h)
    _gfx_link_privately(${target} tbb)
  endif()

  foreach(option IN LISTS options)
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:${option}>")
  endforeach()
  _gfx_link_privately(${target} GfxOffload::gfxrt)
endfunction()
