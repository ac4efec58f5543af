package io.hocket.system.transport;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hocket.HocketException;
import io.hocket.core.transport.TransportProvider;
import io.hocket.transport.shm.ShmProvider;
import org.junit.jupiter.api.Test;

class ShmTransportTest extends TransportContract {
    @Override
    TransportProvider provider() {
        return new ShmProvider();
    }

    @Test
    void aMissingFolderIsNamedWithItsSetting() {
        System.setProperty("hocket.shm.folder", "/no/such/folder");
        try {
            assertThatThrownBy(() -> open(2))
                    .isInstanceOf(HocketException.class)
                    .hasMessageContainingAll("/no/such/folder", "No such file", "hocket.shm.folder");
        } finally {
            System.clearProperty("hocket.shm.folder");
        }
    }
}
