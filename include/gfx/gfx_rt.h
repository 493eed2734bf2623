/* The gfx-offload runtime's functions for programs, in C and C++. */
#ifndef GFX_GFX_RT_H
#define GFX_GFX_RT_H

#ifdef __cplusplus
extern "C" {
#endif

/* The name of the device that offloaded loops use unless they name another.
   The string lasts as long as the program. */
const char *_GFX_get_device_name(void);

#ifdef __cplusplus
}
#endif

#endif
