/// Spans, and copying between them and native memory.
@NullMarked
package io.hocket.core.memory;

import org.jspecify.annotations.NullMarked;
