/* The model test: the drivers on seeded random bytes. AE_MODEL_ROUNDS multiplies the work. */
#include "fixture.h"
#include "model.h"
#include "random.h"

#include <stdlib.h>

typedef void Driver(const uint8_t *bytes, size_t size, size_t mostTimers);

static void driveSeeds(Driver *drive, uint64_t seeds, size_t size, size_t mostTimers) {
    static uint8_t bytes[4000];
    const char *rounds = getenv("AE_MODEL_ROUNDS");
    if (queueIs("wheel") && mostTimers > 100) seeds *= 3; /* it has the most paths for crowds */
    if (rounds) seeds *= strtoull(rounds, NULL, 10);
    deleteLoop();
    for (uint64_t seed = 1; seed <= seeds; seed++) {
        uint64_t state = seed * mostTimers;
        for (size_t i = 0; i < size; i++) bytes[i] = (uint8_t)nextRandom(&state);
        drive(bytes, size, mostTimers);
    }
}

TEST(loopsOfEachSizeFollowTheModel) {
    driveSeeds(driveLoop, 250, 4000, 12);
    driveSeeds(driveLoop, 80, 4000, 700);
    driveSeeds(driveLoop, 10, 1500, 7000);
}

TEST(queuesOfEachSizeFollowTheModel) {
    driveSeeds(driveQueue, 200, 4000, 12);
    driveSeeds(driveQueue, 60, 1000, 700);
    driveSeeds(driveQueue, 10, 600, 8000);
}
