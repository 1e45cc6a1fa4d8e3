/* Compiles only if dlx's private mirrors are laid out as this dlpack.h lays out the real structs.
 */
#include <dlpack/dlpack.h>

#define DLX_IMPLEMENTATION
#include "dlx.h"

#define SAME_SIZE(real, mirror) _Static_assert(sizeof(real) == sizeof(mirror), #mirror)
#define RENAMED_FIELD(real, field, mirror, name)                                                   \
    _Static_assert(offsetof(real, field) == offsetof(mirror, name) &&                              \
                       sizeof(((real *)0)->field) == sizeof(((mirror *)0)->name),                  \
                   #mirror "." #name)
#define SAME_FIELD(real, mirror, field) RENAMED_FIELD(real, field, mirror, field)

SAME_SIZE(DLDevice, dlx_device);
RENAMED_FIELD(DLDevice, device_type, dlx_device, type);
RENAMED_FIELD(DLDevice, device_id, dlx_device, id);

SAME_SIZE(DLDataType, dlx_dtype);
SAME_FIELD(DLDataType, dlx_dtype, code);
SAME_FIELD(DLDataType, dlx_dtype, bits);
SAME_FIELD(DLDataType, dlx_dtype, lanes);

SAME_SIZE(DLTensor, dlxi_dltensor);
SAME_FIELD(DLTensor, dlxi_dltensor, data);
SAME_FIELD(DLTensor, dlxi_dltensor, device);
SAME_FIELD(DLTensor, dlxi_dltensor, ndim);
SAME_FIELD(DLTensor, dlxi_dltensor, dtype);
SAME_FIELD(DLTensor, dlxi_dltensor, shape);
SAME_FIELD(DLTensor, dlxi_dltensor, strides);
SAME_FIELD(DLTensor, dlxi_dltensor, byte_offset);

SAME_SIZE(DLManagedTensor, dlxi_legacy);
SAME_FIELD(DLManagedTensor, dlxi_legacy, dl_tensor);
SAME_FIELD(DLManagedTensor, dlxi_legacy, manager_ctx);
SAME_FIELD(DLManagedTensor, dlxi_legacy, deleter);

#ifdef DLPACK_MAJOR_VERSION
SAME_SIZE(struct DLManagedTensorVersioned, dlxi_versioned);
RENAMED_FIELD(struct DLManagedTensorVersioned, version.major, dlxi_versioned, major);
RENAMED_FIELD(struct DLManagedTensorVersioned, version.minor, dlxi_versioned, minor);
SAME_FIELD(struct DLManagedTensorVersioned, dlxi_versioned, manager_ctx);
SAME_FIELD(struct DLManagedTensorVersioned, dlxi_versioned, deleter);
SAME_FIELD(struct DLManagedTensorVersioned, dlxi_versioned, flags);
SAME_FIELD(struct DLManagedTensorVersioned, dlxi_versioned, dl_tensor);
#endif
