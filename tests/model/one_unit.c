/* The tests of copying, with the library compiled into the same unit. */
#include "../../ae/ae.c"

#include "../conformance/copying.c"
