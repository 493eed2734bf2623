// The dispatch tables that the loader insists on, and that we leave empty. It
// then reports their functions as unavailable.
#include <level_zero/ze_api.h>

#define GFX_EMPTY(Name)                                                        \
  extern "C" ZE_DLLEXPORT ze_result_t Name##ProcAddrTable(ze_api_version_t,    \
                                                          void *) {            \
    return ZE_RESULT_SUCCESS;                                                  \
  }

GFX_EMPTY(zeGetDeviceExp)
GFX_EMPTY(zeGetCommandQueue)
GFX_EMPTY(zeGetImage)
GFX_EMPTY(zeGetImageExp)
GFX_EMPTY(zeGetFence)
GFX_EMPTY(zeGetEventExp)
GFX_EMPTY(zeGetKernelExp)
GFX_EMPTY(zeGetSampler)
GFX_EMPTY(zeGetPhysicalMem)
GFX_EMPTY(zeGetVirtualMem)
GFX_EMPTY(zeGetFabricVertexExp)
GFX_EMPTY(zeGetFabricEdgeExp)
GFX_EMPTY(zesGetDriver)
GFX_EMPTY(zesGetDevice)
GFX_EMPTY(zesGetScheduler)
GFX_EMPTY(zesGetPerformanceFactor)
GFX_EMPTY(zesGetPower)
GFX_EMPTY(zesGetFrequency)
GFX_EMPTY(zesGetEngine)
GFX_EMPTY(zesGetStandby)
GFX_EMPTY(zesGetFirmware)
GFX_EMPTY(zesGetMemory)
GFX_EMPTY(zesGetFabricPort)
GFX_EMPTY(zesGetTemperature)
GFX_EMPTY(zesGetPsu)
GFX_EMPTY(zesGetFan)
GFX_EMPTY(zesGetLed)
GFX_EMPTY(zesGetRas)
GFX_EMPTY(zesGetDiagnostics)
GFX_EMPTY(zetGetDevice)
GFX_EMPTY(zetGetContext)
GFX_EMPTY(zetGetCommandList)
GFX_EMPTY(zetGetModule)
GFX_EMPTY(zetGetKernel)
GFX_EMPTY(zetGetMetricGroup)
GFX_EMPTY(zetGetMetricGroupExp)
GFX_EMPTY(zetGetMetric)
GFX_EMPTY(zetGetMetricStreamer)
GFX_EMPTY(zetGetMetricQueryPool)
GFX_EMPTY(zetGetMetricQuery)
GFX_EMPTY(zetGetTracerExp)
GFX_EMPTY(zetGetDebug)
