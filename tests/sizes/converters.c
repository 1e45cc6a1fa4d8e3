/* A user of dlx who only converts between the two kinds of DLPack struct. */
#define DLX_STATIC
#define DLX_IMPLEMENTATION
#include "dlx.h"

dlx_status to_legacy(struct DLManagedTensor **out, struct DLManagedTensorVersioned *in,
                     const dlx_needs *needs, const dlx_env *env, dlx_error *err) {
    return dlx_versioned_to_legacy(out, in, needs, env, err);
}

dlx_status to_versioned(struct DLManagedTensorVersioned **out, struct DLManagedTensor *in,
                        const dlx_needs *needs, const dlx_env *env, dlx_error *err) {
    return dlx_legacy_to_versioned(out, in, needs, env, err);
}
