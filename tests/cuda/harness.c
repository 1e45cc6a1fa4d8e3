/* usage: PROGRAM [PART OF A TEST'S NAME...]
 * One test's whole name runs it in this process, for a debugger or compute-sanitizer. */
#define _DEFAULT_SOURCE
#include "harness.h"

#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SKIPPED = 77, MOST_TESTS = 256, MOST_SECONDS = 300 };

char circumstances[2048];
dlx_error err;

static struct test {
    const char *name;
    void (*run)(void);
} tests[MOST_TESTS];
static int test_count;

void add_test(const char *name, void (*run)(void)) {
    if (test_count == MOST_TESTS) abort();
    tests[test_count++] = (struct test){name, run};
}

void fail(const char *file, int line, const char *what, const char *detail) {
    fprintf(stderr, "%s:%d: %s\n%s\n%s\n", file, line, what, detail, circumstances);
    _exit(1);
}

void skip(const char *why) {
    printf("(%s) ", why);
    exit(SKIPPED);
}

void check_cuda(const char *file, int line, const char *call, cudaError_t error) {
    if (error != cudaSuccess) fail(file, line, call, cudaGetErrorName(error));
}

void check_status(const char *file, int line, const char *call, dlx_status wanted, const char *text,
                  dlx_status got) {
    char detail[512];
    if (got == wanted && strstr(err.message, text) != NULL) return;
    snprintf(detail, sizeof detail, "gave %s: %s", dlx_status_name(got), err.message);
    fail(file, line, call, detail);
}

int gpu_count(void) {
    int count = 0;
    CUDA(cudaGetDeviceCount(&count));
    return count;
}

int current_gpu(void) {
    int device = -1;
    CUDA(cudaGetDevice(&device));
    return device;
}

void need_two_gpus(void) {
    if (gpu_count() < 2) skip("needs two GPUs");
}

void need_kernels(void) {
    if (CUDART_VERSION < 12000) skip("needs CUDA 12");
}

static long setting(const char *name, long otherwise) {
    const char *text = getenv(name);
    return text != NULL ? strtol(text, NULL, 10) : otherwise;
}

int rounds(int usual) { return (int)((usual * setting("DLX_TEST_PERCENT", 100) + 99) / 100); }

int64_t random_below(int64_t limit) {
    static uint64_t state;
    if (state == 0) state = (uint64_t)setting("DLX_TEST_SEED", 1);
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (int64_t)(state >> 33) % limit;
}

static void tell_circumstances(int signal_number) {
    (void)signal_number;
    _exit(write(STDERR_FILENO, circumstances, strlen(circumstances)) < 0 ? 2 : 1);
}

/* Every test also proves that it leaves nothing behind, and CUDA's state as it found it. */
static void run_and_exit(const struct test *test) {
    int count = 0;
    enum cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
    const struct sigaction action = {.sa_handler = tell_circumstances};
    sigaction(SIGABRT, &action, NULL);
    alarm(MOST_SECONDS);
    if (cudaGetDeviceCount(&count) != cudaSuccess || count == 0) skip("no GPU");
    test->run();
    CHECK(current_gpu() == 0);
    CUDA(cudaThreadExchangeStreamCaptureMode(&mode));
    CHECK(mode == cudaStreamCaptureModeGlobal);
    CUDA(cudaDeviceSynchronize());
#ifdef STANDIN
    standin_drain();
    CHECK(COUNT(allocations) == 0 && COUNT(events) == 0 && COUNT(libraries) <= 1);
#endif
    exit(0);
}

static bool is_chosen(const char *name, int argc, char **argv) {
    bool chosen = argc == 1;
    for (int at = 1; at < argc; at++) chosen = chosen || strstr(name, argv[at]) != NULL;
    return chosen;
}

int main(int argc, char **argv) {
    int passed = 0, skipped = 0, failed = 0;
    for (const struct test *test = tests; test < tests + test_count; test++) {
        if (!is_chosen(test->name, argc, argv)) continue;
        if (argc == 2 && strcmp(argv[1], test->name) == 0) run_and_exit(test);
        int status = -1;
        printf("%s ", test->name);
        fflush(stdout);
        const pid_t child = fork();
        if (child == 0) run_and_exit(test);
        if (child > 0) waitpid(child, &status, 0);
        const int code = child > 0 && WIFEXITED(status) ? WEXITSTATUS(status) : 1;
        *(code == 0 ? &passed : code == SKIPPED ? &skipped : &failed) += 1;
        puts(code == 0 ? "ok" : code == SKIPPED ? "skipped" : "FAILED");
    }
    printf("%d passed, %d skipped, %d failed\n", passed, skipped, failed);
    if (failed > 0 || passed + skipped == 0) return 1;
    return passed > 0 ? 0 : SKIPPED;
}
