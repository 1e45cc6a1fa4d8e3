/* What each copy of framework.c offers its host. */
#ifndef FRAMEWORK_H
#define FRAMEWORK_H

struct DLManagedTensorVersioned;

typedef struct framework {
    /* Bytes 0 to 5 as a row-major 2 by 3 tensor. */
    struct DLManagedTensorVersioned *(*produce)(void);
    /* Takes a tensor, and gives its transpose: the same memory, or a row-major copy. */
    struct DLManagedTensorVersioned *(*transpose)(struct DLManagedTensorVersioned *, int copy);
    /* The blocks that this framework's allocator has given out and not had back. */
    int (*live_blocks)(void);
} framework;

#ifdef __cplusplus
extern "C" {
#endif
const framework *first_framework(void);
const framework *second_framework(void);
#ifdef __cplusplus
}
#endif

#endif
