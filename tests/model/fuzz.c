/* The libFuzzer target: the same driver on the fuzzer's bytes. */
#include "model.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* Large loops are slow to check, so few first bytes ask for one. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size == 0) return 0;
    driveLoop(bytes + 1, size - 1, bytes[0] == 200 ? 5000 : bytes[0] % 4 == 1 ? 600 : 100);
    return 0;
}
