/// `hocket bench`: the cases of `bench/peers/mpi-baseline.c`, timed in the same way through Hocket's public API.
@NullMarked
package io.hocket.bench;

import org.jspecify.annotations.NullMarked;
