// Delete a random timer and create another.
#include "hammer.h"

namespace {

Figures churn(const Case &with) {
    return hammer(with, Action::Replace, 0);
}

const bool added = addWorkload("churn", churn);

} // namespace
