/// The hosts of a job, and the tree of pipes between the launcher and their daemons.
@NullMarked
package io.hocket.spawnd.hosts;

import org.jspecify.annotations.NullMarked;
