/// The classes of MPJ Express's package `xdev` that those of package `mpi` extend.
@NullMarked
package xdev;

import org.jspecify.annotations.NullMarked;
