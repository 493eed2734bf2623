/* The other name of <gfx/gfx_intrin.h>. */
#include "gfx/gfx_intrin.h"
