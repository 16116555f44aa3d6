/* The model test: the driver on seeded random bytes. AE_MODEL_ROUNDS multiplies the work. */
#include "fixture.h"
#include "model.h"
#include "random.h"

#include <stdlib.h>

static void driveSeeds(uint64_t seeds, size_t size, size_t mostTimers) {
    static uint8_t bytes[4000];
    const char *rounds = getenv("AE_MODEL_ROUNDS");
    if (rounds) seeds *= strtoull(rounds, NULL, 10);
    deleteLoop();
    for (uint64_t seed = 1; seed <= seeds; seed++) {
        uint64_t state = seed * mostTimers;
        for (size_t i = 0; i < size; i++) bytes[i] = (uint8_t)nextRandom(&state);
        driveLoop(bytes, size, mostTimers);
    }
}

TEST(aFewTimersFollowTheModel) {
    driveSeeds(300, 4000, 12);
}

TEST(hundredsOfTimersFollowTheModel) {
    driveSeeds(100, 4000, 700);
}

TEST(thousandsOfTimersFollowTheModel) {
    driveSeeds(20, 1500, 7000);
}
