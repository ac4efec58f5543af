/// Hocket's own job for new workers. The package is outside the runtime's, so that it is loaded as a user's would be.
@NullMarked
package io.hocket.warmup;

import org.jspecify.annotations.NullMarked;
