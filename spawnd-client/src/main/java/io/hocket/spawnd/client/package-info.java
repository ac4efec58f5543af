/// The description of a job, and what its ranks tell their supervisor. Uses the JDK alone.
@NullMarked
package io.hocket.spawnd.client;

import org.jspecify.annotations.NullMarked;
