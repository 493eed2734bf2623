/* Plain clang cannot parse array notation, so each use has a twin that is
   written as loops. */
#ifndef TWIN_H
#define TWIN_H

#include "check.h"

#define UNWRAP(...) __VA_ARGS__
#define EACH(index, count) for (long index = 0; index < (count); index++)

/* Both arguments are in parentheses. */
#ifdef SERIAL
#define TWIN(notation, loops) UNWRAP loops
#else
#define TWIN(notation, loops) UNWRAP notation
#endif

#endif
