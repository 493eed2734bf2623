/* Ends a test with a message unless a condition holds. */
#include <stdio.h>
#include <stdlib.h>

#define REQUIRE(...)                                                           \
  ((__VA_ARGS__)                                                               \
       ? (void)0                                                               \
       : (fprintf(stderr, "line %d: %s\n", __LINE__, #__VA_ARGS__), _Exit(2)))

/* For _GFX_enqueue and _GFX_offload. */
#define REFUSED(call, code) REQUIRE((call) == 0 && _GFX_get_last_error() == code)
