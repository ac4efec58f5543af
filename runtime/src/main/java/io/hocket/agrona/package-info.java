/// Lets Agrona's buffers be sent and received.
@NullMarked
package io.hocket.agrona;

import org.jspecify.annotations.NullMarked;
