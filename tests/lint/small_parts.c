/* Shows clang-tidy the code in src/ that only DLX_SMALL compiles. */
#define DLX_SMALL
#define DLX_IMPLEMENTATION
#include "../../src/dlx.h"
