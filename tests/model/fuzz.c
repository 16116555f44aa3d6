/* The libFuzzer target: the same drivers on the fuzzer's bytes. */
#include "model.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* The first byte chooses the model and its size. Large ones are slow to check, and so rare. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size == 0) return 0;
    size_t mostTimers = bytes[0] / 2 == 100 ? 5000 : bytes[0] / 2 % 4 == 1 ? 600 : 100;
    (bytes[0] % 2 ? driveQueue : driveLoop)(bytes + 1, size - 1, mostTimers);
    return 0;
}
