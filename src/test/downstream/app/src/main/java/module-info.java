module app {
    requires io.hocket;
    requires io.hocket.runtime;
    requires io.aeron.client;
    requires org.agrona.core;

    opens app to io.hocket.runtime;
}
