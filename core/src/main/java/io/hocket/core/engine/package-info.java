/// Matching, the message protocol, progress and waiting: written once, above the transport contract.
@NullMarked
package io.hocket.core.engine;

import org.jspecify.annotations.NullMarked;
