/// Reduction operations, and applying them to memory of any kind.
@NullMarked
package io.hocket.core.reduce;

import org.jspecify.annotations.NullMarked;
