/* A host without dlx, which passes tensors between two frameworks that each have their own. */
#include <dlpack/dlpack.h>
#include <string.h>

#include "check.h"
#include "framework.h"

static void share_there_and_back(const framework *home, const framework *away) {
    struct DLManagedTensorVersioned *tensor = home->produce();
    const void *data = tensor->dl_tensor.data;
    tensor = home->transpose(away->transpose(tensor, 0), 0);
    CHECK(tensor->dl_tensor.data == data && tensor->dl_tensor.shape[0] == 2);
    /* Neither took the other's export for one of its own, to unwrap it. */
    CHECK(home->live_blocks() == 2 && away->live_blocks() == 1);
    tensor->deleter(tensor);
    CHECK(home->live_blocks() == 0 && away->live_blocks() == 0);
}

static void copy_there(const framework *home, const framework *away) {
    const unsigned char transposed[6] = {0, 3, 1, 4, 2, 5};
    struct DLManagedTensorVersioned *tensor = away->transpose(home->produce(), 1);
    CHECK(memcmp(tensor->dl_tensor.data, transposed, sizeof transposed) == 0);
    CHECK(home->live_blocks() == 0 && away->live_blocks() > 0);
    tensor->deleter(tensor);
    CHECK(away->live_blocks() == 0);
}

int main(void) {
    share_there_and_back(first_framework(), second_framework());
    share_there_and_back(second_framework(), first_framework());
    copy_there(first_framework(), second_framework());
    copy_there(second_framework(), first_framework());
    return 0;
}
