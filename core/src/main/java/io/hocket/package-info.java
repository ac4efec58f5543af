/// Hocket's public API. Start at [io.hocket.Hocket]. Every other `io.hocket` package is internal, except
/// `io.hocket.agrona`.
@NullMarked
package io.hocket;

import org.jspecify.annotations.NullMarked;
