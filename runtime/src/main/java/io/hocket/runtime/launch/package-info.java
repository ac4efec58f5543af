/// How a process learns its place in a job from whatever started it.
@NullMarked
package io.hocket.runtime.launch;

import org.jspecify.annotations.NullMarked;
