/// Implements the API: wire-up, jobs and communicators.
@NullMarked
package io.hocket.runtime;

import org.jspecify.annotations.NullMarked;
