/* Closes the framework at argv[1] while one of its exports lives, and says whether it stayed. */
#include <dlfcn.h>
#include <dlpack/dlpack.h>
#include <string.h>

#include "check.h"
#include "framework.h"

int main(int argc, char **argv) {
    CHECK(argc == 2);
    void *module = dlopen(argv[1], RTLD_NOW);
    CHECK(module != NULL);
    void *symbol = dlsym(module, "first_framework");
    const framework *(*entry)(void) = NULL;
    memcpy(&entry, &symbol, sizeof entry);
    CHECK(entry != NULL);

    struct DLManagedTensorVersioned *tensor = entry()->produce();
    CHECK(dlclose(module) == 0);
    if (dlopen(argv[1], RTLD_NOW | RTLD_NOLOAD) == NULL) return puts("unloaded") < 0;
    tensor->deleter(tensor);
    CHECK(entry()->live_blocks() == 0);
    return puts("deleted") < 0;
}
