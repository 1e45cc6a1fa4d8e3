/* Shows clang-tidy the parts of dlx.h, so that its findings name the files in src/. */
#define DLX_IMPLEMENTATION
#include "../../src/dlx.h"
