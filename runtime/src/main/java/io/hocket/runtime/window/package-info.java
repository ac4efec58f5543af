/// One-sided access to other ranks' memory: directly where it is shared, and else through messages.
@NullMarked
package io.hocket.runtime.window;

import org.jspecify.annotations.NullMarked;
