/// Frames between hosts. Small ones travel on Aeron UDP and large ones on TCP; docs/network.md gives the reasons.
///
/// One lock, the transport's, guards everything here. The engine's thread does the I/O while it polls, and the
/// [io.hocket.transport.udp.NetworkThread] at other times.
@NullMarked
package io.hocket.transport.udp;

import org.jspecify.annotations.NullMarked;
