/// Starts the ranks of a job, carries their output, and ends them together.
@NullMarked
package io.hocket.spawnd;

import org.jspecify.annotations.NullMarked;
