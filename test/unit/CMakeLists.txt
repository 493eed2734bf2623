find_package(GTest REQUIRED)

add_executable(gfx-unit-tests
  BacklogTest.cpp CacheTest.cpp HeapTest.cpp
  CodeTest.cpp DataTest.cpp FallbackTest.cpp Fixture.cpp HostTest.cpp PartsTest.cpp
  IntelGpuTest.cpp PinLimitTest.cpp QueueTest.cpp RankTest.cpp TimeTableTest.cpp TransferTest.cpp
  VersionTest.cpp)
target_link_libraries(gfx-unit-tests PRIVATE gfx_runtime GTest::gtest_main)
target_precompile_headers(gfx-unit-tests PRIVATE <gtest/gtest.h> <condition_variable> <deque>
  <filesystem> <fstream> <memory_resource> <numeric> <random> <span> <thread>)
