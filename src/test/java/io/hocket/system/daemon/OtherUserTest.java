package io.hocket.system.daemon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.hocket.spawnd.client.Note;
import io.hocket.system.JobResult;
import io.hocket.system.Jobs;
import io.hocket.system.RunningJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/// Another user gets nothing from a daemon of this test's, or from its job.
class OtherUserTest {
    /// Sends a HELLO, and prints how many bytes come back.
    private static final String GREET = """
            use IO::Socket::UNIX;
            $SIG{PIPE} = "IGNORE";
            my $daemon = IO::Socket::UNIX->new(Peer => $ARGV[0]) or die "$!";
            syswrite $daemon, pack("N4", 0, 0, 4, $ARGV[1]);
            print sysread($daemon, my $answer, 12) || 0;
            """;

    @Test
    void anotherUserCanNeitherReadAJobNorUseTheDaemon() throws Exception {
        assumeTrue(Files.getAttribute(Path.of("/proc/self"), "unix:uid").equals(0), "only root can be another user");
        try (PrivateDaemon daemon = new PrivateDaemon();
                RunningJob job = daemon.job(1, "print=ready", "hang").start()) {
            job.awaitLines("ready", 1);
            Path socket = daemon.sockets().getFirst();
            String[] greet = {"perl", "-e", GREET, socket.toString(), "" + Note.VERSION};
            open(daemon.tmp);
            assertThat(asNobody(greet).stderr()).contains("Permission denied");
            assertThat(asNobody("ls", daemon.folder().toString()).stderr()).contains("Permission denied");
            List<ProcessHandle> workers = daemon.process().children().toList();
            assertThat(workers).isNotEmpty();
            // Back files have no other name.
            assertThat(asNobody("ls", "/proc/" + workers.getFirst().pid() + "/fd")
                            .status())
                    .isNotZero();

            // If the files' modes are loosened, the daemon still looks at who calls.
            Path folder = daemon.folder();
            try {
                for (Path path = socket; !path.equals(daemon.tmp); path = path.getParent()) open(path);
                assertThat(Jobs.command(greet).run().assertSuccess().stdout()).isEqualTo("12");
                assertThat(asNobody(greet).assertSuccess().stdout()).isEqualTo("0");
            } finally {
                Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
            }
        }
    }

    private static void open(Path path) throws IOException {
        String mode = Files.isDirectory(path) ? "rwx--x--x" : "rw-rw-rw-";
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(mode));
    }

    private static JobResult asNobody(String... command) {
        List<String> words = new ArrayList<>(List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"));
        words.addAll(List.of(command));
        return Jobs.command(words.toArray(String[]::new))
                .env("LC_ALL", "C")
                .in(Path.of("/"))
                .run();
    }
}
