/* What the status clause of an offload pragma fills in. */
#ifndef GFX_OFFLOAD_H
#define GFX_OFFLOAD_H

#include <stddef.h>

typedef enum {
  OFFLOAD_SUCCESS,
  OFFLOAD_DISABLED,    /* By if(0), -qno-offload or GFX_DEVICE=cpu. */
  OFFLOAD_UNAVAILABLE, /* There is no device. */
  OFFLOAD_OUT_OF_MEMORY,
  OFFLOAD_ERROR /* The device cannot run the loop, for any other reason. */
} _Offload_result;

typedef struct _Offload_status {
  _Offload_result result;
  int device_number;
  size_t data_sent;
  size_t data_received;
} _Offload_status;

#define OFFLOAD_STATUS_INIT(Status) ((Status).result = OFFLOAD_DISABLED)

#endif
