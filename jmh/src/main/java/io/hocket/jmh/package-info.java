/// JMH benchmarks that run on several processes. See [io.hocket.jmh.Ranks].
@NullMarked
package io.hocket.jmh;

import org.jspecify.annotations.NullMarked;
