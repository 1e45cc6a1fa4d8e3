/* Shows clang-tidy the parts of dlx_cuda.h, so that its findings name the files in src/. */
#define DLX_CUDA_IMPLEMENTATION
#include "../../src/dlx_cuda.h"
