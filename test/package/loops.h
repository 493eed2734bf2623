/* One loop in each form that the package has to serve. */
#ifdef __cplusplus
extern "C" {
#endif

void scale(int *values, int count, int factor);
void shift(int *values, int count, int offset);
void negate(int *values, int count);
long total(const int *values, int count);

#ifdef __cplusplus
}
#endif
