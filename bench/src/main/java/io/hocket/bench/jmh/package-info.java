/// JMH benchmarks of the hot paths, in a world of one rank: the cost of a call without the wait for another core.
@NullMarked
package io.hocket.bench.jmh;

import org.jspecify.annotations.NullMarked;
