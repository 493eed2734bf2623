// Declares a symbol of the program's, which is null if the program lacks it.
#pragma once

#define GFX_IF_LINKED extern "C" __attribute__((weak, visibility("default")))
