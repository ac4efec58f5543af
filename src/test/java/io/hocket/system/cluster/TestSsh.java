package io.hocket.system.cluster;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.hocket.system.Jobs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/// A real sshd in each host of a [TestCluster], and an `ssh` on the `PATH` that has the key to them. They end with the
/// cluster. Every login prints a line first, as start-up files often do.
public final class TestSsh {
    private static final int PORT = 2222;

    private final TestCluster cluster;
    private final String path;

    /// Starts the servers, or skips the test if this machine cannot.
    public TestSsh(TestCluster cluster) throws IOException {
        TestSlurm.assumeInstalled("sshd", "openssh-server");
        assumeTrue(System.getProperty("user.name").equals("root"), "sshd needs root in a namespace");
        this.cluster = cluster;
        Path folder = Files.createDirectory(cluster.folder().resolve("ssh"));
        path = folder + ":/usr/bin:/bin";
        Files.writeString(folder.resolve("server"), """
                Port %2$d
                HostKey %1$s/key
                AuthorizedKeysFile %1$s/key.pub
                StrictModes no
                PidFile none
                SetEnv PATH=%3$s HOME=%1$s
                ForceCommand echo Welcome; eval "exec $SSH_ORIGINAL_COMMAND"
                """.formatted(folder, PORT, path));
        Files.writeString(folder.resolve("client"), """
                Port %2$d
                IdentityFile %1$s/key
                IdentityAgent none
                UserKnownHostsFile %1$s/known
                KexAlgorithms curve25519-sha256
                """.formatted(folder, PORT));
        Jobs.command("sh", "-ec", """
                ssh-keygen -q -t ed25519 -N '' -f key
                echo "* $(cat key.pub)" >known
                printf '#!/bin/sh\\nexec /usr/bin/ssh -F %s/client "$@"\\n' "$PWD" >ssh
                chmod +x ssh
                """).in(folder).run().assertSuccess();
        for (String host : cluster.hosts()) {
            cluster.in(host, "bash", "-ec", """
                    mount -t tmpfs -o mode=755 tmpfs /run
                    mkdir /run/sshd
                    /usr/sbin/sshd -f "$0/server" -E /run/sshd.log
                    until grep -qs listening /run/sshd.log; do sleep 0.01; done
                    """, folder.toString()).run().assertSuccess();
        }
    }

    /// Describes a `hocket run` on the first host, which reaches the others across the bridge.
    public Jobs run(String... arguments) {
        String[] words = Stream.concat(Stream.of(Jobs.SCRIPT.toString(), "run"), Stream.of(arguments))
                .toArray(String[]::new);
        return cluster.in(cluster.host(0), words).env("PATH", path);
    }
}
