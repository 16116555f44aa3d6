// Which calls make a queue search through its timers. A set-up avoids those, so that any queue can
// be filled at any size, and only the operation being measured can be too slow.
#pragma once

#include "delays.h"

struct Searches {
    bool onInsert = false, onDelete = false;
};

// Finds out by trial, so it also holds for a queue that the harness has never heard of.
Searches searchesOf(const Case &with);

// Later than any delay of a distribution. Inserting there is cheap for a sorted list.
constexpr Nanos LATEST_DELAY = 1000000 * SECOND;

// The timers in slots 0 and up all wait at LATEST_DELAY. Gives each its own delay, the longest
// first, so that each becomes the earliest. Equal delays are first set a nanosecond apart.
void moveIntoPlace(Engine &engine, std::vector<Op> &ops);

// Creates a timer for each of `ops`, in a way that is cheap for the queue. May reorder them.
void createAll(Engine &engine, Searches searches, std::vector<Op> &ops);

// The case's timers, with delays from its distribution. They are kept waiting.
void fillCheaply(Engine &engine, const Case &with, Delays &delays);
