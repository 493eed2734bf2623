// An OpenCL layer that makes PoCL pose as an integrated Intel GPU: the one that
// the Level Zero test driver plays, as Intel's other driver would offer it.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

namespace {

const cl_icd_dispatch *Below = nullptr;
cl_icd_dispatch Own = {};

template <typename T>
cl_int answer(T Value, size_t Room, void *Out, size_t *Size) {
  if (Out && Room < sizeof(T))
    return CL_INVALID_VALUE;
  if (Out)
    std::memcpy(Out, &Value, sizeof(T));
  if (Size)
    *Size = sizeof(T);
  return CL_SUCCESS;
}

cl_uint deviceId() {
  const char *Text = std::getenv("TEST_ZE_DEVICE_ID");
  return Text ? std::strtoul(Text, nullptr, 0) : 0xfff0;
}

cl_int describe(cl_device_id Device, cl_device_info Name, size_t Room,
                void *Out, size_t *Size) {
  switch (Name) {
  case CL_DEVICE_TYPE:
    return answer<cl_device_type>(CL_DEVICE_TYPE_GPU, Room, Out, Size);
  case CL_DEVICE_VENDOR_ID:
    return answer<cl_uint>(0x8086, Room, Out, Size);
  case CL_DEVICE_ID_INTEL:
    return answer(deviceId(), Room, Out, Size);
  case CL_DEVICE_SVM_CAPABILITIES:
    return answer<cl_device_svm_capabilities>(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER,
                                              Room, Out, Size);
  default:
    return Below->clGetDeviceInfo(Device, Name, Room, Out, Size);
  }
}

/// PoCL refuses Intel's options, which come last.
cl_int build(cl_program Program, cl_uint Count, const cl_device_id *Devices,
             const char *Options, void (*Notify)(cl_program, void *),
             void *Data) {
  std::string Known = Options ? Options : "";
  Known = Known.substr(0, Known.find(" -cl-intel-"));
  return Below->clBuildProgram(Program, Count, Devices, Known.c_str(), Notify,
                               Data);
}

/// Intel's driver skips a write of a buffer's own host memory. From Xe2 on it
/// does so only if there is a wait list, and otherwise stores to that memory.
cl_int write(cl_command_queue Queue, cl_mem Buffer, cl_bool Blocks,
             size_t Offset, size_t Size, const void *From, cl_uint WaitCount,
             const cl_event *Waits, cl_event *Done) {
  void *Host = nullptr;
  Below->clGetMemObjectInfo(Buffer, CL_MEM_HOST_PTR, sizeof(Host), &Host,
                            nullptr);
  if (!Host || static_cast<char *>(Host) + Offset != From)
    return Below->clEnqueueWriteBuffer(Queue, Buffer, Blocks, Offset, Size,
                                       From, WaitCount, Waits, Done);
  if (WaitCount == 0) {
    std::fputs("test layer: pinned memory is copied onto itself\n", stderr);
    std::abort();
  }
  return Below->clEnqueueMarkerWithWaitList(Queue, WaitCount, Waits, Done);
}

} // namespace

cl_int clGetLayerInfo(cl_layer_info Name, size_t Room, void *Out,
                      size_t *Size) {
  if (Name != CL_LAYER_API_VERSION)
    return CL_INVALID_VALUE;
  return answer<cl_layer_api_version>(CL_LAYER_API_VERSION_100, Room, Out,
                                      Size);
}

cl_int clInitLayer(cl_uint Entries, const cl_icd_dispatch *Target,
                   cl_uint *OwnEntries, const cl_icd_dispatch **Dispatch) {
  Below = Target;
  Own.clGetDeviceInfo = describe;
  Own.clBuildProgram = build;
  Own.clEnqueueWriteBuffer = write;
  *OwnEntries = std::min<cl_uint>(Entries, sizeof(Own) / sizeof(void *));
  *Dispatch = &Own;
  return CL_SUCCESS;
}
