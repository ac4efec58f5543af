/// As much of MPJ Express's package `mpjbuf` as `Comm.Pack` and `Comm.Unpack` need.
@NullMarked
package mpjbuf;

import org.jspecify.annotations.NullMarked;
