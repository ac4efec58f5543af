/// Runs collectives: checks their arguments, has the ranks agree on each call, and carries out an algorithm.
@NullMarked
package io.hocket.collectives;

import org.jspecify.annotations.NullMarked;
