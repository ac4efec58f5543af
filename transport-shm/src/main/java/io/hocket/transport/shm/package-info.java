/// Bytes between two ranks on one host, through mapped files.
@NullMarked
package io.hocket.transport.shm;

import org.jspecify.annotations.NullMarked;
