/* Algorithms on 32-bit keys, which leave their input as it was. Each call returns when its result
   is complete. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

void scan_keys(unsigned *out, const unsigned *in, int n);
void sort_keys(unsigned *out, const unsigned *in, int n);

#ifdef __cplusplus
}
#endif
