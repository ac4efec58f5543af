/// The algorithms that carry out collectives with messages. Each is a pure function from a shape to a plan.
///
/// Costs are for p ranks, with L = ceil(log2(p)). n is the size of a span, or p times its longest block if it is
/// cut into blocks. Rounds are counted along the longest chain of transfers that wait for each other.
@NullMarked
package io.hocket.collectives.algorithms;

import org.jspecify.annotations.NullMarked;
