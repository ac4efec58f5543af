/// The classes of MPJ Express's package `mpjdev` that those of package `mpi` extend.
@NullMarked
package mpjdev;

import org.jspecify.annotations.NullMarked;
