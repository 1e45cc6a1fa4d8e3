/* dlx.h: hands a DLPack tensor from any producer to any consumer. C99 or C++11, libc only.
 * MIT licence: see the end of this file.
 *
 * In one source file:   #define DLX_IMPLEMENTATION
 *                       #include "dlx.h"
 *
 * Import a tensor, say what the consumer needs, and export it. dlx passes the same memory on when
 * that is enough, makes one fused copy when it is not, and says which it did and why.
 *
 *     dlx_tensor tensor;
 *     dlx_error err;
 *     struct DLManagedTensor *legacy;
 *     dlx_needs needs = DLX_ZERO;
 *     needs.layout = DLX_LAYOUT_ROW_MAJOR;
 *     if (dlx_from_versioned(&tensor, versioned, &err))
 *         return fail(err.message);                    // `versioned` is still yours
 *     if (dlx_to_legacy(&legacy, &tensor, &needs, NULL, &err)) {
 *         dlx_release(&tensor);                        // and so is `tensor`
 *         return fail(err.message);
 *     }                                                // tensor.copy_reasons is 0 if it was free
 *
 * The rules
 *   1. A failed call changes nothing: no output is written, no ownership moves, no deleter runs.
 *   2. Ownership moves, and is never shared. Every deleter runs exactly once.
 *   3. Zero means default: a NULL or zeroed needs, env, owner or err is valid.
 *   4. There is no copy without a reason, and DLX_COPY_NEVER turns a copy into an error.
 *   5. Import takes all that real producers emit; export emits what every consumer handles.
 *   6. There is no hidden state, thread, printing or abort. Calls on different tensors are safe
 *      from any thread, and take at most 48 KiB of stack in an optimised build.
 *   7. No DLPack name is defined here: any dlpack.h may come before, after or not at all.
 *
 * Switches, defined before the include
 *   DLX_STATIC    every function is static (use it in a static archive)
 *   DLX_API       your own linkage for the functions, in place of hidden visibility
 *   DLX_NO_SIMD   portable C only, in place of SSE2, AVX2 or NEON chosen at run time
 *
 * Only DLPack structs may cross between two vendored copies of dlx, and a module must stay loaded
 * while its exports live. Names that start with dlxi_ or DLXI_ are private.
 */
#ifndef DLX_INTERFACE_INCLUDED
#define DLX_INTERFACE_INCLUDED
#include "api/config.h"
#include "api/types.h"
#include "api/functions.h"
#include "api/presets.h"
#endif /* DLX_INTERFACE_INCLUDED */

#if defined(DLX_IMPLEMENTATION) && !defined(DLXI_IMPLEMENTATION_INCLUDED)
#define DLXI_IMPLEMENTATION_INCLUDED
#include "base/compiler.h"
#include "base/arithmetic.h"
#include "base/text.h"
#include "base/dtype.h"
#include "base/device.h"
#include "base/describe.h"
#include "base/error.h"
#include "base/names.h"
#include "base/parse.h"
#include "base/env.h"
#include "base/allocator.h"
#include "base/storage.h"

#include "view/view.h"
#include "view/validate.h"
#include "view/layout.h"
#include "view/init.h"
#include "view/queries.h"
#include "view/axes.h"
#include "view/lanes.h"
#include "view/overlap.h"

#include "plan/needs.h"
#include "plan/presets.h"
#include "plan/conform.h"
#include "plan/nest.h"
#include "plan/copy_checks.h"

#include "cpu/copy.h"
#include "cpu/scan.h"
#include "cpu/openmp.h"

#include "tensor/owner.h"
#include "tensor/conform.h"
#include "tensor/managed.h"
#include "tensor/import.h"
#include "tensor/export.h"
#include "tensor/capsule.h"
#endif /* DLX_IMPLEMENTATION */
