package io.hocket.transport.udp;

import io.hocket.HocketException;
import io.hocket.control.JvmFlags;
import io.hocket.core.transport.Transport;
import io.hocket.core.transport.TransportProvider;
import io.hocket.core.transport.TransportProvider.Wishes;
import java.io.IOException;

/// The `udp` transport component.
public final class UdpProvider implements TransportProvider {
    @Override
    public String name() {
        return "udp";
    }

    @Override
    public int priority() {
        return 10;
    }

    @Override
    public boolean crossesHosts() {
        return true;
    }

    @Override
    public Transport open(Wishes wishes) {
        JvmFlags.requireForAeron();
        try {
            return UdpTransport.open(wishes);
        } catch (IOException e) {
            throw new HocketException("cannot open the network: " + e.getMessage(), e);
        }
    }
}
