/// Cartesian grids of ranks.
@NullMarked
package io.hocket.runtime.grid;

import org.jspecify.annotations.NullMarked;
