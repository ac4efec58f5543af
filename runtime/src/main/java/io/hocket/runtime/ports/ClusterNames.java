package io.hocket.runtime.ports;

import io.hocket.PortName;
import io.hocket.runtime.launch.Membership;
import io.hocket.spawnd.client.DaemonClient;
import io.hocket.spawnd.client.Fields;
import io.hocket.spawnd.client.Note;
import io.hocket.spawnd.client.Outcome;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The published names that a launcher of many hosts keeps for all of them. Without such a launcher there are none, and
/// only the host's [PortFolder] counts.
final class ClusterNames {
    private final Membership membership;
    /// The launcher forgets this process's names when the connection ends.
    private @Nullable DaemonClient launcher;

    ClusterNames(Membership membership) {
        this.membership = membership;
    }

    /// Returns false if an open port has the name.
    boolean publish(String service, PortName port) throws IOException {
        return !membership.hasLauncherOfHosts()
                || call(Note.Kind.PUBLISH, service, port.toString()).status() == 0;
    }

    void unpublish(String service, PortName port) throws IOException {
        if (membership.hasLauncherOfHosts()) call(Note.Kind.UNPUBLISH, service, port.toString());
    }

    Optional<PortName> lookUp(String service) throws IOException {
        if (!membership.hasLauncherOfHosts()) return Optional.empty();
        Outcome answer = call(Note.Kind.LOOK_UP, service, "");
        return answer.status() == 0 ? Optional.of(PortName.parse(answer.message())) : Optional.empty();
    }

    private synchronized Outcome call(Note.Kind kind, String service, String port) throws IOException {
        if (launcher == null) launcher = membership.connectToDaemon();
        Outcome answer = launcher.call(
                kind, new Fields.Writer().putText(service).putText(port).toBytes());
        if (launcher.isLost()) throw new IOException("the job's launcher has gone");
        return answer;
    }

    synchronized void close() {
        if (launcher != null) launcher.close();
    }
}
