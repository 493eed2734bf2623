/* What the status clause of an offload pragma fills in. */
#ifndef GFX_OFFLOAD_H
#define GFX_OFFLOAD_H

#include <stddef.h>

/* Unless it is a success, the loop has run on the host. But after any of the
   last three, a 'mandatory' loop has not run at all, and the program goes
   on. */
typedef enum {
  OFFLOAD_SUCCESS,       /* The loop has run on the device. */
  OFFLOAD_DISABLED,      /* By if(0), -qno-offload or GFX_DEVICE=cpu. */
  OFFLOAD_UNAVAILABLE,   /* There is no device. */
  OFFLOAD_OUT_OF_MEMORY, /* Its data does not fit on the device. */
  OFFLOAD_ERROR /* The device cannot run the loop, for any other reason. */
} _Offload_result;

/* device_number is the N of target(gfx:N), or -1 if the loop has run on the
   host. The sizes are the bytes that this pragma has copied to the device and
   from it. */
typedef struct _Offload_status {
  _Offload_result result;
  int device_number;
  size_t data_sent;
  size_t data_received;
} _Offload_status;

#define OFFLOAD_STATUS_INIT(Status) ((Status).result = OFFLOAD_DISABLED)

#endif
