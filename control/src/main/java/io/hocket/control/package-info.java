/// The control plane: the few messages with which ranks find each other and agree, carried by Aeron IPC.
@NullMarked
package io.hocket.control;

import org.jspecify.annotations.NullMarked;
