/// The JVM of a rank: it takes jobs from the daemon, and gives each a JVM that seems new.
@NullMarked
package io.hocket.runtime.worker;

import org.jspecify.annotations.NullMarked;
