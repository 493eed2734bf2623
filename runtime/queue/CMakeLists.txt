target_sources(gfx_runtime PRIVATE
  Api.cpp Arguments.cpp KernelTable.cpp Queue.cpp Session.cpp Signals.cpp Svm.cpp)
