# The installed tree, and the Debian package that holds it.
#
# The parts find each other as they do in the build tree, inside a folder of
# their own. Were the headers in /usr/include, naming it with -isystem would
# break the C++ library's #include_next.
set(private lib/gfx-offload)
set(staged ${CMAKE_CURRENT_BINARY_DIR}/staged)
set(CMAKE_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

function(gfx_install_link folder name destination)
  file(MAKE_DIRECTORY ${staged}/links)
  file(CREATE_LINK ${destination} ${staged}/links/${name} SYMBOLIC)
  install(FILES ${staged}/links/${name} DESTINATION ${folder})
endfunction()

# Otherwise CMake would end the build tree's RUNPATHs with an empty entry, which
# means the current folder.
set(binaries gfx-plugin GfxOffload GfxFrontend gfxrt gfxorc gfx-jit gfx-info)
set_target_properties(${binaries} PROPERTIES
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS ${binaries} RUNTIME DESTINATION ${private}/bin LIBRARY DESTINATION ${private}/lib)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include DESTINATION ${private}
  PATTERN internal EXCLUDE)

gfx_write_wrappers(${staged} ../include)
install(PROGRAMS ${staged}/gfxcc ${staged}/gfxc++ DESTINATION ${private}/bin)
foreach(tool gfxcc gfxc++ gfx-info)
  gfx_install_link(bin ${tool} ../${private}/bin/${tool})
endforeach()
# For programs that have no RUNPATH.
gfx_install_link(lib libgfxrt.so.${GFX_ABI_VERSION}
  ../${private}/lib/libgfxrt.so.${GFX_ABI_VERSION})

# A Translator in the build tree cannot serve, so the link awaits the system's.
set(translator "")
if(IS_SYMLINK ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/gfx-llvm-spirv)
  file(READ_SYMLINK ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/gfx-llvm-spirv translator)
endif()
cmake_path(IS_PREFIX PROJECT_SOURCE_DIR "${translator}" in_source)
cmake_path(IS_PREFIX PROJECT_BINARY_DIR "${translator}" in_build)
if(in_source OR in_build OR (NOT translator AND NOT SPIRV IN_LIST LLVM_TARGETS_TO_BUILD))
  set(translator /usr/bin/llvm-spirv-${LLVM_VERSION_MAJOR})
  install(CODE "message(STATUS \"The SPIR-V Translator is expected at ${translator}\")")
endif()
if(translator)
  gfx_install_link(${private}/bin gfx-llvm-spirv ${translator})
endif()

include(CMakePackageConfigHelpers)
write_basic_package_version_file(${staged}/GfxOffloadConfigVersion.cmake
  COMPATIBILITY SameMajorVersion)
configure_file(cmake/GfxOffloadConfig.cmake.in ${staged}/GfxOffloadConfig.cmake @ONLY)
install(FILES cmake/GfxOffload.cmake ${staged}/GfxOffloadConfig.cmake
  ${staged}/GfxOffloadConfigVersion.cmake DESTINATION lib/cmake/GfxOffload)
configure_file(cmake/gfx-offload.pc.in ${staged}/gfx-offload.pc @ONLY)
install(FILES ${staged}/gfx-offload.pc DESTINATION lib/pkgconfig)

set(documents share/doc/gfx-offload)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${documents} RENAME copyright)
# The manual's files lie as they do in the source, so that its links work.
file(GLOB pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/*.md)
file(GLOB_RECURSE bench_pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} bench/*.md)
foreach(page LICENSE ${pages} ${bench_pages})
  cmake_path(GET page PARENT_PATH folder)
  install(FILES ${PROJECT_SOURCE_DIR}/${page} DESTINATION ${documents}/${folder})
endforeach()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples
  DESTINATION ${documents})
gfx_install_link(${documents} include ../../../${private}/include)

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME gfx-offload)
set(CPACK_PACKAGE_CONTACT "The gfx-offload maintainers" CACHE STRING "The .deb's maintainer")
set(CPACK_PACKAGE_DESCRIPTION
  "A clang plugin and a runtime for CUDA, Level Zero, OpenCL and the CPU's cores.")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS ${CMAKE_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# dpkg-shlibdeps finds the linked libraries, but not always LLVM's. The
# drivers' loaders are optional: they are opened if they are there.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(llvm_release "${LLVM_VERSION_MAJOR} (>= 1:${LLVM_PACKAGE_VERSION}~)")
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-${llvm_release}, libllvm${llvm_release}")
# -fopenmp needs libomp. As a dependency, it would force out any other LLVM's.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
  "libomp-${LLVM_VERSION_MAJOR}-dev, libze1, ocl-icd-libopencl1 | libopencl1")
if(translator)
  string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", llvm-spirv-${LLVM_VERSION_MAJOR}")
endif()
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "intel-opencl-icd, libcuda1, nvidia-cuda-toolkit")
# So that dpkg-shlibdeps can serve the packages of applications.
file(CONFIGURE OUTPUT ${staged}/shlibs
  CONTENT "libgfxrt ${GFX_ABI_VERSION} gfx-offload (>= ${PROJECT_VERSION})\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${staged}/shlibs)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
