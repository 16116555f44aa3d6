#error "the pair includes its host's config.h"
