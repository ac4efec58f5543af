/// The contract between the engine and the ways of moving bytes between two ranks.
@NullMarked
package io.hocket.core.transport;

import org.jspecify.annotations.NullMarked;
