// Prints the needs and parameters of the images on standard input.
#include "gfx/abi.h"
#include <stdio.h>
#include <stdlib.h>

static void print_param(const GfxParam *param) {
  const char *kinds[] = {"scalar", "pointer", "reduction"};
  printf("  %s%s%s%s\n", kinds[param->Kind],
         param->Flags & GFX_PARAM_READ ? " read" : "",
         param->Flags & GFX_PARAM_WRITTEN ? " written" : "",
         param->Flags & GFX_PARAM_SHAPE ? " shape" : "");
}

int main(void) {
  GfxImage image;
  while (fread(&image, sizeof image, 1, stdin)) {
    GfxParam *params = malloc(image.Size);
    if (!fread(params, image.Size - sizeof image, 1, stdin))
      return 1;
    printf("rank %u, needs:%s%s%s\n", image.Rank,
           image.Needs & GFX_NEEDS_FP64 ? " fp64" : "",
           image.Needs & GFX_NEEDS_INT64_ATOMICS ? " int64-atomics" : "",
           image.Needs & GFX_NEEDS_HOST_ADDRESSES ? " host-addresses" : "");
    for (unsigned i = 0; i < image.ParamCount; i++)
      print_param(&params[i]);
    free(params);
  }
}
