/* The other name of <gfx/gfx_rt.h>. */
#include "gfx/gfx_rt.h"
