package io.hocket.spawnd.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;

/// Short texts that change when the things they stand for do.
public final class Fingerprint {
    private static final int BYTES = 16;

    private Fingerprint() {}

    public static String of(List<String> words) {
        return digest(String.join("\0", words).getBytes(UTF_8));
    }

    public static String ofContent(Path file) {
        try {
            return digest(Files.readAllBytes(file));
        } catch (IOException e) {
            return "unreadable";
        }
    }

    /// Goes by the size and time of each jar and class file, because reading them all would slow every start.
    public static String ofClassPath(List<String> entries) throws IOException {
        List<String> stamps = new ArrayList<>();
        Set<File> visited = new HashSet<>();
        for (String entry : entries) stamp(new File(entry).getAbsoluteFile(), visited, stamps);
        return of(stamps);
    }

    private static void stamp(File file, Set<File> visited, List<String> stamps) throws IOException {
        File[] children = file.listFiles();
        if (children == null) {
            stamps.addAll(List.of(file.getPath(), Long.toString(file.length()), Long.toString(file.lastModified())));
        } else if (visited.add(file.getCanonicalFile())) { // Links can form a cycle.
            Arrays.sort(children);
            for (File child : children) {
                boolean isPackage =
                        child.getName().chars().allMatch(Character::isJavaIdentifierPart) && child.isDirectory();
                if (isPackage || child.getName().endsWith(".class")) stamp(child, visited, stamps);
            }
        }
    }

    private static String digest(byte[] bytes) {
        return HexFormat.of().formatHex(sha256(bytes), 0, BYTES);
    }

    public static byte[] sha256(byte[] bytes) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(bytes);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }
}
