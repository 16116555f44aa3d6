// Deleting a random timer, under load.
#include "turnover.h"

namespace {

Figures deleteTimers(const Case &with) {
    return {{"cost[ns]", Turnover(with).measure(Action::Cancel)}};
}

const bool added = addWorkload("delete", deleteTimers);

} // namespace
