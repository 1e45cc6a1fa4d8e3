/* The test build of dlx: the implementation, with switches in place of two of its constants. */
#define DLX_IMPLEMENTATION
#include "library.h"

int library_isa_count(void) { return 1; }
const char *library_isa_name(int index) { return index == 0 ? "scalar" : NULL; }
void library_force_isa(int index) { (void)index; }
void library_force_large(bool large) { (void)large; }
