find_package(GTest REQUIRED)
find_program(GFX_SPIRV_AS spirv-as REQUIRED)

# These lie beside the executable, so that it can move to another machine.
set(Files ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/backend-test-files)
configure_file(add.ptx ${Files}/add.ptx COPYONLY)
set(Adder ${PROJECT_SOURCE_DIR}/runtime/device/PinCheck.spvasm)
add_custom_command(OUTPUT ${Files}/add.spv DEPENDS ${Adder}
  COMMAND ${GFX_SPIRV_AS} --target-env spv1.2 ${Adder}
          -o ${Files}/add.spv)

add_executable(gfx-backend-tests
  DeviceTest.cpp DiscoveryTest.cpp PageMapTest.cpp StreamsTest.cpp ${Files}/add.spv)
target_link_libraries(gfx-backend-tests PRIVATE gfx_runtime GTest::gtest_main)
target_precompile_headers(gfx-backend-tests REUSE_FROM gfx-unit-tests)

add_library(gfx_fake_cuda MODULE FakeCuda.cpp)
set_target_properties(gfx_fake_cuda PROPERTIES
  OUTPUT_NAME cuda SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY ${Files})
# Its handles are not the runtime's opaque types, as a real driver's are not.
if(GFX_SANITIZE)
  target_compile_options(gfx_fake_cuda PRIVATE -fno-sanitize=function)
endif()
add_dependencies(gfx-backend-tests gfx_fake_cuda)

add_library(gfx_faulty_driver MODULE FaultyDriver.cpp)
set_target_properties(gfx_faulty_driver PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${Files})

add_library(gfx_intel_layer MODULE IntelLayer.cpp)
target_include_directories(gfx_intel_layer SYSTEM PRIVATE ${GFX_OPENCL_INCLUDE_DIR})
set_target_properties(gfx_intel_layer PROPERTIES
  CXX_VISIBILITY_PRESET default LIBRARY_OUTPUT_DIRECTORY ${Files})

add_subdirectory(level_zero)
