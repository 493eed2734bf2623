// The calls for a device's memory on which OpenACC's are built.
#pragma once

#include "runtime/api/Process.h"

GFX_EXPORT void *__gfx_omp_target_alloc(size_t Size, int Device);
GFX_EXPORT void __gfx_omp_target_free(void *Address, int Device);
GFX_EXPORT int __gfx_omp_target_memcpy(void *To, const void *From, size_t Size,
                                       size_t ToOffset, size_t FromOffset,
                                       int ToDevice, int FromDevice);
GFX_EXPORT int __gfx_omp_target_associate_ptr(const void *Host,
                                              const void *Address, size_t Size,
                                              size_t Offset, int Device);
GFX_EXPORT int __gfx_omp_target_disassociate_ptr(const void *Host, int Device);
GFX_EXPORT void *__gfx_omp_get_mapped_ptr(const void *Pointer, int Device);
