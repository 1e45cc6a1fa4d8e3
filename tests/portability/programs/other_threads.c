/* Each thread deletes what another one exported, while all of them go on exporting. */
#include <dlpack/dlpack.h>
#include <pthread.h>

#include "check.h"
#include "framework.h"

enum { THREADS = 4, TENSORS = 500 };

typedef struct batch {
    struct DLManagedTensorVersioned *tensors[TENSORS];
} batch;

static void *replace_tensors(void *argument) {
    const framework *self = first_framework();
    struct DLManagedTensorVersioned **tensors = ((batch *)argument)->tensors;
    for (int i = 0; i < TENSORS; i++) {
        if (tensors[i] != NULL) tensors[i]->deleter(tensors[i]);
        tensors[i] = self->transpose(self->produce(), i % 2);
    }
    return NULL;
}

int main(void) {
    static batch batches[THREADS];
    /* The first round also has every thread make its first copy at once. */
    for (int round = 0; round < 2; round++) {
        pthread_t threads[THREADS];
        for (int i = 0; i < THREADS; i++)
            CHECK(pthread_create(&threads[i], NULL, replace_tensors, &batches[i]) == 0);
        for (int i = 0; i < THREADS; i++) CHECK(pthread_join(threads[i], NULL) == 0);
    }
    CHECK(first_framework()->live_blocks() >= THREADS * TENSORS);
    for (int i = 0; i < THREADS; i++)
        for (int j = 0; j < TENSORS; j++) batches[i].tensors[j]->deleter(batches[i].tensors[j]);
    CHECK(first_framework()->live_blocks() == 0);
    return 0;
}
