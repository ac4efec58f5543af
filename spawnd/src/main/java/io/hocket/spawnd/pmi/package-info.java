/// Serves the Process Management Interface, through which MPICH programs start.
@NullMarked
package io.hocket.spawnd.pmi;

import org.jspecify.annotations.NullMarked;
