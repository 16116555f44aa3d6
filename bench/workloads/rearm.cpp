// Push a random timer back to 600 s from now. Filing it again, minutes later, is not in this
// figure; idle-timeout pays for that.
#include "hammer.h"

namespace {

Figures rearm(const Case &with) {
    return hammer(with, Action::Move, LONGEST_DELAY);
}

const bool added = addWorkload("rearm", rearm);

} // namespace
