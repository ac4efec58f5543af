package io.hocket;

/// A place where this process can [Comm#accept] a job that was started apart. Get one from [Job#openPort].
public interface Port extends AutoCloseable {
    /// Returns what the other job passes to [Comm#connect].
    PortName name();

    /// Lets this user's jobs find the port with [Job#lookUp], until it is closed or its process ends.
    ///
    /// @throws HocketException if an open port already has that name
    void publish(String service);

    /// Takes back a name that [#publish] gave this port.
    void unpublish(String service);

    /// Refuses further connections. Those that were made stay. May be repeated.
    @Override
    void close();
}
