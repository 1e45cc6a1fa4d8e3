/* Gives the README's example one tensor for each thing that it can print. */
#include "check.h"
#include "dlx.h"

#include <dlpack/dlpack.h>

struct DLManagedTensor *for_my_runtime(struct DLManagedTensorVersioned *in);

static int deletions;

static void count_deletion(DLManagedTensorVersioned *self) {
    (void)self;
    deletions++;
}

/* Whatever the outcome, the source must have been deleted exactly once. */
static bool arrives(DLManagedTensorVersioned in) {
    deletions = 0;
    DLManagedTensor *out = for_my_runtime(&in);
    if (out != NULL) {
        CHECK((uintptr_t)out->dl_tensor.data % 64 == 0 && out->dl_tensor.strides[1] == 1);
        out->deleter(out);
    }
    CHECK(deletions == 1);
    return out != NULL;
}

int main(void) {
    /* Keeps the example's reports and its error messages in order. */
    CHECK(setvbuf(stdout, NULL, _IONBF, 0) == 0);
    static char memory[128];
    int64_t shape[] = {2, 3};
    int64_t column_major[] = {1, 2};
    const DLManagedTensorVersioned plain = {
        .version = {1, 0},
        .deleter = count_deletion,
        .dl_tensor = {.data = memory + (64 - (uintptr_t)memory % 64),
                      .device = {kDLCPU, 0},
                      .ndim = 2,
                      .dtype = {kDLInt, 8, 1},
                      .shape = shape}};
    CHECK(arrives(plain));

    DLManagedTensorVersioned in = plain;
    in.dl_tensor.strides = column_major;
    CHECK(arrives(in));

    in = plain;
    in.dl_tensor.byte_offset = 1;
    CHECK(arrives(in));

    in = plain;
    in.flags = DLX_FLAG_READ_ONLY;
    CHECK(arrives(in));

    in = plain;
    in.dl_tensor.dtype.bits = 4;
    in.flags = DLX_FLAG_SUBBYTE_PADDED;
    CHECK(arrives(in));

    in = plain;
    in.version.major = 2;
    CHECK(!arrives(in));

    in = plain;
    in.dl_tensor.strides = column_major;
    in.dl_tensor.device.device_type = kDLCUDA;
    CHECK(!arrives(in));
    return 0;
}
