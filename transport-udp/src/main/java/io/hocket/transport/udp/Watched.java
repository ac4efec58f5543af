package io.hocket.transport.udp;

/// Something whose socket the transport's selector watches.
interface Watched {
    /// Does the I/O that the socket is ready for.
    void onReady();
}
