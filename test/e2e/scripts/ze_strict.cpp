// The test driver catches each kind of misuse, and lets correct use pass.
// E2E: ze-memmap
//
// RUN: %clangxx -w %s -lze_loader -o %t
// DEFINE: %{do} = env -u TEST_ZE_VIOLATIONS sh %S/../Inputs/status.sh %t %lib/../bin/backend-test-files/add.spv
// DEFINE: %{says} = FileCheck %s -DWHAT
// RUN: %{do} nothing | FileCheck %s --check-prefix=FINE
// RUN: %{do} peek | FileCheck %s --check-prefix=FAULT
// RUN: %{do} malloc | %{says}="cannot reach"
// RUN: %{do} overrun | %{says}="crosses the edge"
// RUN: %{do} overlap | %{says}="overlaps memory"
// RUN: %{do} unaligned | %{says}="whole pages"
// RUN: %{do} read-only | %{says}="kernel writes to read-only"
// RUN: %{do} mapped | %{says}="still alive"
// RUN: %{do} early | %{says}="nobody has waited"
// RUN: %{do} stale | %{says}="destroyed"
// RUN: %{do} leak | %{says}="still has a live"
// RUN: %{do} version | %{says}="newer than 1.2"
// RUN: env TEST_ZE_ROLE=no-fp64 %{do} double | %{says}="without fp64"
// RUN: env TEST_ZE_LIMIT=1024 %{do} nothing | %{says}="so large"
//
// FINE: status 0
// FAULT: status 139
// CHECK: test driver: violation: {{.*}}[[WHAT]]
// CHECK-NEXT: status 86
#include "../Inputs/require.h"
#include <level_zero/ze_api.h>
#include <string.h>

#define ZE(call) REQUIRE(call == ZE_RESULT_SUCCESS)
#define WHEN(name) if (!strcmp(misuse, name))

static const char *misuse;
static ze_context_handle_t context;
static ze_device_handle_t device;
alignas(4096) static int pages[2048];

static void *memmap(void *at, bool read_only = false) {
  struct {
    uint32_t type;
    void *next, *memory;
    uint64_t size;
  } map = {0x20037, nullptr, at, 4096};
  ze_host_mem_alloc_desc_t desc = {ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC, &map,
                                   read_only ? 16U : 0U};
  ZE(zeMemAllocHost(context, &desc, map.size, 4096, &at));
  return at;
}

static void *allocate() {
  ze_relaxed_allocation_limits_exp_desc_t relaxed = {
      ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC, nullptr,
      ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE};
  ze_device_mem_alloc_desc_t desc = {ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC,
                                     &relaxed};
  void *memory;
  ZE(zeMemAllocDevice(context, &desc, 4096, 64, device, &memory));
  return memory;
}

static ze_kernel_handle_t load(const char *path) {
  static uint32_t words[1024];
  size_t size = fread(words, 1, sizeof words, fopen(path, "rb"));
  WHEN("version") words[1] = 0x10500;
  WHEN("double") words[6] = 10; // The first capability becomes Float64.
  ze_module_desc_t desc = {ZE_STRUCTURE_TYPE_MODULE_DESC, nullptr,
                           ZE_MODULE_FORMAT_IL_SPIRV, size, (uint8_t *)words,
                           "-ze-fp32-correctly-rounded-divide-sqrt"};
  ze_module_handle_t module;
  ZE(zeModuleCreate(context, device, &desc, &module, nullptr));
  ze_kernel_desc_t name = {ZE_STRUCTURE_TYPE_KERNEL_DESC, nullptr, 0,
                           "gfx_kernel"};
  ze_kernel_handle_t kernel;
  ZE(zeKernelCreate(module, &name, &kernel));
  return kernel;
}

static ze_event_handle_t make_event() {
  ze_event_pool_desc_t batch = {ZE_STRUCTURE_TYPE_EVENT_POOL_DESC, nullptr,
                                ZE_EVENT_POOL_FLAG_HOST_VISIBLE, 1};
  ze_event_pool_handle_t pool;
  ZE(zeEventPoolCreate(context, &batch, 1, &device, &pool));
  ze_event_desc_t desc = {ZE_STRUCTURE_TYPE_EVENT_DESC, nullptr, 0,
                          ZE_EVENT_SCOPE_FLAG_HOST};
  ze_event_handle_t event;
  ZE(zeEventCreate(pool, &desc, &event));
  return event;
}

int main(int, char **argv) {
  misuse = argv[2];
  uint32_t one = 1;
  ze_driver_handle_t driver;
  ZE(zeInit(0));
  ZE(zeDriverGet(&one, &driver));
  ZE(zeDeviceGet(driver, &one, &device));
  ze_context_desc_t plain = {ZE_STRUCTURE_TYPE_CONTEXT_DESC};
  ZE(zeContextCreate(driver, &plain, &context));
  ze_command_queue_desc_t queue = {ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC};
  ze_command_list_handle_t list;
  ZE(zeCommandListCreateImmediate(context, device, &queue, &list));
  ze_event_handle_t done = make_event();
  WHEN("leak") zeContextDestroy(context);
  WHEN("stale") zeEventDestroy(done);

  void *memory = allocate(), *target = memory;
  WHEN("peek") return *(int *)memory;
  WHEN("overrun")
  zeCommandListAppendMemoryCopy(list, memory, pages, 4097, done, 0, nullptr);
  WHEN("overlap") memmap(memmap(pages));
  WHEN("unaligned") memmap(pages + 1);
  WHEN("mapped") memmap(pages);
  WHEN("read-only") target = memmap(pages, true);
  WHEN("malloc") target = malloc(4);

  ze_kernel_handle_t kernel = load(argv[1]);
  uint64_t arguments[] = {1, (uint64_t)target, 0, (uint64_t)target, 0, 7};
  for (int i = 0; i < 6; i++)
    ZE(zeKernelSetArgumentValue(kernel, i, 8, &arguments[i]));
  ZE(zeKernelSetGroupSize(kernel, 64, 1, 1));
  ze_group_count_t grid = {1, 1, 1};
  ZE(zeCommandListAppendLaunchKernel(list, kernel, &grid, done, 0, nullptr));
  WHEN("early") zeMemFree(context, memory);
  ZE(zeEventHostSynchronize(done, UINT64_MAX));
  ZE(zeMemFree(context, memory));
}
