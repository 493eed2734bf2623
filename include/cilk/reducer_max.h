// One header has all the reducers.
#include <cilk/reducer.h>
