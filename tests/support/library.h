/* Switches of the test build of dlx (library.c). They are not thread-safe. */
#ifndef TEST_LIBRARY_H
#define TEST_LIBRARY_H

#include "dlx.h"

/* The instruction sets that this build and this CPU can run. Number 0 is "scalar". */
int library_isa_count(void);
const char *library_isa_name(int index);

/* Makes every later copy and scan use that set; -1: the best one. */
void library_force_isa(int index);

/* Makes copies of any size stream their stores, take scratch memory and use the executor, as
 * otherwise only large ones do. */
void library_force_large(bool large);

#endif
