/// MPJ Express's interface (mpiJava 1.2, as in its version 0.44), on Hocket. Calls mean what the MPI standard says.
///
/// A buffer is a one-dimensional array of a datatype's base type, and offsets and displacements count its elements.
/// For [mpi.MPI#OBJECT] it is an array of serializable objects. A failed call throws [mpi.MPIException].
@NullMarked
package mpi;

import org.jspecify.annotations.NullMarked;
