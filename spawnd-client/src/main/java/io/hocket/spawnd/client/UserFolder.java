package io.hocket.spawnd.client;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/// The folder that holds a user's daemons and ports. Nobody else can enter it.
public final class UserFolder {
    private static final int TYPE_AND_PERMISSIONS = 0170777;
    private static final int PRIVATE_FOLDER = 0040700;

    private UserFolder() {}

    /// Returns the folder in `parent`, and makes it if need be.
    public static Path in(Path parent) throws IOException {
        int user = user();
        Path folder = pathIn(parent);
        try {
            if (!Files.exists(folder, NOFOLLOW_LINKS)) {
                Files.createDirectory(
                        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            }
        } catch (FileAlreadyExistsException madeByARival) {
            // It is checked below.
        } catch (IOException e) {
            throw new IOException(
                    "cannot make a folder in %s (%s). Set hocket.tmp to a folder that you can write"
                            .formatted(parent, e),
                    e);
        }
        int mode = (Integer) Files.getAttribute(folder, "unix:mode", NOFOLLOW_LINKS);
        if ((mode & TYPE_AND_PERMISSIONS) != PRIVATE_FOLDER
                || (Integer) Files.getAttribute(folder, "unix:uid", NOFOLLOW_LINKS) != user) {
            throw new IOException(folder
                    + " is not a folder of yours with mode 0700. Remove it, or set hocket.tmp to another folder");
        }
        return folder;
    }

    /// Returns where the folder is or would be, unchecked.
    public static Path pathIn(Path parent) throws IOException {
        return parent.toAbsolutePath().resolve("hocket-" + Integer.toUnsignedString(user()));
    }

    private static int user() throws IOException {
        return (Integer) Files.getAttribute(Path.of("/proc/self"), "unix:uid");
    }
}
