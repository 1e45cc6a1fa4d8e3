#pragma once
#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* For every function: a failed call changes nothing; `needs`, `env` and `err` may be NULL, and any
 * other NULL is DLX_ERROR_ARGUMENT unless stated; a malformed view is DLX_ERROR_INVALID_TENSOR, and
 * a rank above DLX_MAX_NDIM is DLX_ERROR_UNSUPPORTED; `out` is overwritten, never released. */

/* In. These validate, and allocate nothing. */

/* Takes `src`: releasing `out` runs its deleter. Any 1.x version is accepted; another major is
 * DLX_ERROR_VERSION, and dlx_delete_versioned still works on it. */
DLX_API dlx_status dlx_from_versioned(dlx_tensor *out, struct DLManagedTensorVersioned *src,
                                      dlx_error *err);

/* Takes `src`. A legacy struct has no flags, so the result counts as writable. JAX's and
 * TensorFlow's memory is not: for theirs, set DLX_FLAG_READ_ONLY in out->view.flags afterwards. */
DLX_API dlx_status dlx_from_legacy(dlx_tensor *out, struct DLManagedTensor *src, dlx_error *err);

/* Takes `owner`, which keeps the memory of `view` alive. Clears DLX_FLAG_IS_COPIED, since the
 * caller still has that memory. `view` may be &out->view. */
DLX_API dlx_status dlx_wrap(dlx_tensor *out, const dlx_view *view, dlx_owner owner, dlx_error *err);

/* Describes writable memory on cpu:0. Strides are in elements; NULL strides mean row-major. */
DLX_API dlx_status dlx_view_init(dlx_view *out, void *data, dlx_dtype dtype, int32_t ndim,
                                 const int64_t *shape, const int64_t *strides, dlx_error *err);

/* dlx_status dlx_view_from_dltensor(dlx_view *out, const DLTensor *dltensor, dlx_error *err)
 * Describes the same memory as `dltensor`, with no flags. Ownership stays where it is. */
#define dlx_view_from_dltensor(out, dltensor, err)                                                 \
    dlxi_view_from_dltensor((out), DLXI_DLTENSOR(dltensor), (err))

/* dlx_status dlx_view_to_dltensor(DLTensor *dltensor, const dlx_view *view, dlx_error *err)
 * The result's shape and strides point into *view. A DLTensor has no flags: read-only is dropped,
 * and padded sub-byte elements are DLX_ERROR_UNSUPPORTED. */
#define dlx_view_to_dltensor(dltensor, view, err)                                                  \
    dlxi_view_to_dltensor(DLXI_DLTENSOR(dltensor), (view), (err))

/* Private. DLTensor has no tag to declare, so its fields and size are checked at the call. */
#define DLXI_DLTENSOR(p)                                                                           \
    ((void)sizeof((p)->device.device_type), (void)sizeof((p)->strides[0]),                         \
     (void)sizeof((p)->byte_offset),                                                               \
     (void)sizeof(char[sizeof(*(p)) == sizeof(dlxi_dltensor) ? 1 : -1]), (p))
DLX_API dlx_status dlxi_view_from_dltensor(dlx_view *out, const void *dltensor, dlx_error *err);
DLX_API dlx_status dlxi_view_to_dltensor(void *dltensor, const dlx_view *view, dlx_error *err);

/* Decide, and act. */

/* Says what dlx_conform would do, for any device, without touching the elements (data may be NULL).
 * Fails as dlx_conform does, with DLX_ERROR_UNSUPPORTED or DLX_ERROR_COPY_NEEDED. */
DLX_API dlx_status dlx_plan_conform(dlx_plan *out, const dlx_view *view, const dlx_needs *needs,
                                    dlx_error *err);

/* Makes `tensor` meet `needs`, with at most one copy; tensor->copy_reasons says why there was one.
 * A copy is on cpu:0, writable, aligned to at least 256 bytes and flagged DLX_FLAG_IS_COPIED, and
 * its source is released. Fails with DLX_ERROR_COPY_NEEDED under DLX_COPY_NEVER, with
 * DLX_ERROR_UNSUPPORTED for an arithmetic cast or too high a rank, and with DLX_ERROR_DEVICE where
 * it would have to touch memory that the CPU cannot. */
DLX_API dlx_status dlx_conform(dlx_tensor *tensor, const dlx_needs *needs, const dlx_env *env,
                               dlx_error *err);

/* Copies the elements of `src` into those of `dst`, and touches no other byte. The shapes are
 * equal; so are the dtypes, or one is bool and the other int8 or uint8. A copy from or to bool
 * writes only 0 and 1. Any strides will do, but a zero stride in `dst` is DLX_ERROR_ARGUMENT.
 * Views that overlap go through a temporary, which alone can give DLX_ERROR_NO_MEMORY. Also fails
 * with DLX_ERROR_READ_ONLY, DLX_ERROR_UNSUPPORTED (dtypes) and DLX_ERROR_DEVICE. */
DLX_API dlx_status dlx_copy(const dlx_view *dst, const dlx_view *src, const dlx_env *env,
                            dlx_error *err);

/* Makes a row-major tensor on cpu:0, aligned to 256 bytes, whose elements are not initialised. */
DLX_API dlx_status dlx_allocate(dlx_tensor *out, dlx_dtype dtype, int32_t ndim,
                                const int64_t *shape, const dlx_env *env, dlx_error *err);

/* Out: conform and export, as one step. */

/* Conforms `tensor` and moves its owner into a new DLPack 1.3 struct, whose deleter the consumer
 * calls once, on any thread. Afterwards only tensor->copy_reasons is of use. Fails as dlx_conform
 * does, and the tensor is then still the caller's, unchanged. */
DLX_API dlx_status dlx_to_versioned(struct DLManagedTensorVersioned **out, dlx_tensor *tensor,
                                    const dlx_needs *needs, const dlx_env *env, dlx_error *err);

/* The same for a legacy struct, which has no flags: `writable` and `packed` are implied. */
DLX_API dlx_status dlx_to_legacy(struct DLManagedTensor **out, dlx_tensor *tensor,
                                 const dlx_needs *needs, const dlx_env *env, dlx_error *err);

/* dlx_from_legacy, then dlx_to_versioned. On failure `src` is still the caller's. */
DLX_API dlx_status dlx_legacy_to_versioned(struct DLManagedTensorVersioned **out,
                                           struct DLManagedTensor *src, const dlx_needs *needs,
                                           const dlx_env *env, dlx_error *err);

/* dlx_from_versioned, then dlx_to_legacy. On failure `src` is still the caller's. */
DLX_API dlx_status dlx_versioned_to_legacy(struct DLManagedTensor **out,
                                           struct DLManagedTensorVersioned *src,
                                           const dlx_needs *needs, const dlx_env *env,
                                           dlx_error *err);

/* The array API's protocol, without Python. */

/* Answers a whole __dlpack__ request (NULL: no keywords): exports `tensor` as the struct asked for,
 * and gives the capsule's name, a string literal. The request's device and copy, where set, replace
 * those of `needs`. Ownership and failures are those of dlx_to_versioned and dlx_to_legacy. */
DLX_API dlx_status dlx_to_capsule(dlx_capsule *out, dlx_tensor *tensor, const dlx_request *request,
                                  const dlx_needs *needs, const dlx_env *env, dlx_error *err);

/* Takes the struct in a capsule, and sets *used_name (a string literal; `used_name` may be NULL) to
 * what the capsule must now be renamed. A used or unknown name is DLX_ERROR_ARGUMENT. */
DLX_API dlx_status dlx_from_capsule(dlx_tensor *out, const char **used_name, void *pointer,
                                    const char *name, dlx_error *err);

/* Let go. Each accepts NULL, and a NULL deleter. */

/* Runs the owner's release and invalidates the view. Does nothing to a tensor that is zeroed,
 * released or exported. */
DLX_API void dlx_release(dlx_tensor *tensor);

/* Runs the struct's deleter, whatever its version. */
DLX_API void dlx_delete_versioned(struct DLManagedTensorVersioned *managed);

/* Runs the struct's deleter. */
DLX_API void dlx_delete_legacy(struct DLManagedTensor *managed);

/* A capsule's destructor: runs the struct's deleter, unless the name is used or unknown. */
DLX_API void dlx_delete_capsule(void *pointer, const char *name);

/* Views: metadata only, on any device. `data` may be NULL. */

/* Axis i becomes what axis order[i] was, as in numpy.transpose: negative axes count from the end,
 * and a NULL order reverses the axes. */
DLX_API dlx_status dlx_permute(dlx_view *view, const int32_t *order, dlx_error *err);

/* Reverses an axis (negative: from the end), moving `data`, or `byte_offset` where data is a
 * handle. A start before the handle, or in the middle of a byte, is DLX_ERROR_UNSUPPORTED. */
DLX_API dlx_status dlx_flip(dlx_view *view, int32_t axis, dlx_error *err);

/* Flips and reorders axes so that strides are non-negative and descending: any dense tensor becomes
 * row-major for free. Ties, broadcast axes and axes of extent 1 keep their place. `undo` may be
 * NULL. Fails as dlx_flip does. */
DLX_API dlx_status dlx_canonicalize(dlx_view *view, dlx_axes *undo, dlx_error *err);

/* A kernel's check of its argument `name` (plain text, or NULL): DLX_ERROR_ARGUMENT unless the view
 * has this dtype, rank and shape. Bits 0, rank -1, a NULL shape and an extent of -1 mean any. */
DLX_API dlx_status dlx_check(const dlx_view *view, const char *name, dlx_dtype dtype, int32_t ndim,
                             const int64_t *shape, dlx_error *err);

/* The number of elements; -1 for a malformed view. */
DLX_API int64_t dlx_numel(const dlx_view *view);

/* The bytes in a dense copy; -1 for a malformed view. */
DLX_API int64_t dlx_nbytes(const dlx_view *view);

/* The extent of an axis (negative: from the end); -1 if there is none, or the view is malformed. */
DLX_API int64_t dlx_size(const dlx_view *view, int32_t axis);

/* Whether the view has that layout; false for a malformed view. */
DLX_API bool dlx_has_layout(const dlx_view *view, dlx_layout layout);

/* The first element's address; NULL where data is NULL or a handle, or the view is malformed. */
DLX_API void *dlx_data(const dlx_view *view);

/* Names. The writers work as snprintf does: they return the full length, and cut to fit. */

/* "float32[5,2] strides (1,5) on cpu:0", in full. A malformed view is described too. */
DLX_API size_t dlx_describe(char *buffer, size_t size, const dlx_view *view);

/* "float32", "bool", "float8_e4m3fn", "int8x4"; without a name, "code200_16" (code and bits). */
DLX_API size_t dlx_dtype_name(char *buffer, size_t size, dlx_dtype dtype);

/* "cpu:0", "cuda:1"; without a name, "device99:0". */
DLX_API size_t dlx_device_name(char *buffer, size_t size, dlx_device device);

/* Reads what dlx_dtype_name writes, and PyTorch's "_x2" for "x2". Else DLX_ERROR_ARGUMENT. */
DLX_API dlx_status dlx_parse_dtype(dlx_dtype *out, const char *name, dlx_error *err);

/* Reads what dlx_device_name writes; the id may be left out for 0. Else DLX_ERROR_ARGUMENT. */
DLX_API dlx_status dlx_parse_device(dlx_device *out, const char *name, dlx_error *err);

/* The enumerator's name, such as "DLX_ERROR_VERSION": a string literal, never NULL. */
DLX_API const char *dlx_status_name(dlx_status status);

/* A dtype with one lane. */
DLX_API dlx_dtype dlx_dtype_of(uint8_t code, uint8_t bits);

/* Threads. */

/* Runs large copies on OpenMP's threads. Where the implementation was compiled without OpenMP, it
 * is the zeroed executor: the calling thread. */
DLX_API dlx_executor dlx_executor_openmp(void);

#ifdef __cplusplus
}
#endif
