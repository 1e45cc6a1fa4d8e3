/* The test build of dlx_cuda.h, in which small tensors can be too large for one launch. */
#include <stdint.h>

int64_t most_steps = INT32_MAX;

#define DLXI_CUDA_MOST_STEPS most_steps
#define DLX_IMPLEMENTATION
#include "dlx_cuda.h"
