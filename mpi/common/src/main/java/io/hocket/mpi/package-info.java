/// What the dialects of package `mpi` share: MPI's datatypes, communicators, collectives and requests, on Hocket's
/// engine. Ranks, tags and wildcards are the engine's. No job's state is static here, so these classes stay loaded in
/// a warm worker. This is not an API for programs.
@NullMarked
package io.hocket.mpi;

import org.jspecify.annotations.NullMarked;
