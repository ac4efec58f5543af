/// Turns users' objects into bytes and back, with Chronicle Bytes.
@NullMarked
package io.hocket.runtime.objects;

import org.jspecify.annotations.NullMarked;
