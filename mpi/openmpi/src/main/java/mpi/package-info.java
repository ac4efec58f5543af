/// Open MPI's Java bindings (4.1 and 5.0), on Hocket. Calls mean what the MPI 3.1 standard says.
///
/// A buffer is a primitive array or a NIO buffer, direct or not, and is used from its first element whatever its
/// position. [mpi.MPI#slice(int[], int)] and its overloads start one elsewhere.
@NullMarked
package mpi;

import org.jspecify.annotations.NullMarked;
