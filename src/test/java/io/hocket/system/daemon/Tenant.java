package io.hocket.system.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hocket.Comm;
import io.hocket.Hocket;
import io.hocket.Span;
import io.hocket.system.JobResult;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.spi.FileSystemProvider;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.security.Security;
import java.text.NumberFormat;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.FormatStyle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Scanner;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.logging.Logger;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/// A rank that prints its process id, and then does to its JVM what its arguments say, one step each.
final class Tenant {
    static final String PID = "pid ";

    private static final InheritableThreadLocal<String> LOCAL = new InheritableThreadLocal<>();
    private static final List<Object> KEPT = new ArrayList<>();

    record Point(int x, String name) {}

    /// Returns the processes that a job ran on.
    static List<Long> pids(JobResult result) {
        return result.lines().stream()
                .filter(line -> line.startsWith(PID))
                .map(line -> Long.parseLong(line.substring(PID.length())))
                .sorted()
                .toList();
    }

    /// Returns a result without the process ids, to be compared with another.
    static JobResult anonymous(JobResult result) {
        return new JobResult(
                result.status(),
                result.stdout().replaceAll("(?m)^" + PID + "\\d+\n", ""),
                result.stderr().replaceAll("\\(pid \\d+\\)|(?m)^\tat .*\n", ""));
    }

    static void main(String[] steps) throws Exception {
        System.out.println(PID + ProcessHandle.current().pid());
        for (String step : steps) {
            String[] parts = step.split("=", 2);
            perform(parts[0], parts.length == 2 ? parts[1] : "");
        }
    }

    private static void perform(String step, String value) throws Exception {
        switch (step) {
            case "soil" -> soil();
            case "probe" -> probe();
            case "ordinary" -> Hocket.run(Tenant::doOrdinaryThings);
            case "print" -> System.out.println(value);
            case "hash" -> System.out.println(value.hashCode());
            case "hash-variable" ->
                System.out.println(String.valueOf(System.getenv(value)).hashCode());
            case "read" -> System.in.transferTo(System.out);
            case "hang" -> hang();
            case "child-environment" ->
                new ProcessBuilder("sh", "-c", "env | sort; pwd")
                        .inheritIO()
                        .start()
                        .waitFor();
            case "ring" -> Hocket.run(world -> passRound(world, value));
            case "leave-message" -> Hocket.run(Tenant::leaveMessage);
            case "late-thread" -> new Thread(Tenant::printAfterMain).start();
            case "throw-in-thread" -> new Thread(() -> fail(value)).start();
            case "throw" -> fail(value);
            case "exit" -> System.exit(Integer.parseInt(value));
            case "hook" -> Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook ran")));
            case "daemon-thread" -> Thread.ofPlatform().name(value).daemon().start(Tenant::hang);
            case "delete-on-exit" -> new File(value).deleteOnExit();
            case "open" -> KEPT.add(new FileInputStream(value));
            case "close-output" -> System.out.close();
            case "property" -> System.setProperty(value, "true");
            case "security-property" -> Security.setProperty(value, "true");
            case "url-factory" -> URL.setURLStreamHandlerFactory(_ -> null);
            case "file-systems" -> KEPT.add(FileSystemProvider.installedProviders());
            case "logging" -> Logger.getGlobal().fine("unseen");
            case "load" -> Class.forName(value);
            default -> throw new IllegalArgumentException(step);
        }
    }

    /// Changes all that a worker puts back.
    private static void soil() throws IOException {
        KEPT.add("soiled");
        LOCAL.set("soiled");
        System.setProperty("soiled", "yes");
        System.setProperty("user.name", "soiled");
        System.clearProperty("os.version");
        Locale.setDefault(Locale.JAPAN);
        Locale.setDefault(Locale.Category.FORMAT, Locale.GERMANY);
        TimeZone.setDefault(TimeZone.getTimeZone("Asia/Kathmandu"));
        Thread.setDefaultUncaughtExceptionHandler((_, _) -> {});
        try (ExecutorService pool = Executors.newSingleThreadExecutor()) {
            pool.execute(new Thread(() -> {})::start);
        }
        IO.readln(); // It reads ahead.
        System.setIn(new ByteArrayInputStream("soiled\n".getBytes(UTF_8)));
        System.setOut(new PrintStream(new BufferedOutputStream(System.out), false, UTF_8));
        System.out.println("never flushed, and so never shown");
        System.setErr(null);
        ClassLoader.getSystemClassLoader().setDefaultAssertionStatus(true);
        Thread main = Thread.currentThread();
        main.setName("soiled");
        main.setContextClassLoader(null);
        main.interrupt();
    }

    private static void probe() throws IOException {
        Thread main = Thread.currentThread();
        ClassLoader system = ClassLoader.getSystemClassLoader();
        show("statics", KEPT, LOCAL.get(), Point.class.desiredAssertionStatus());
        new TreeMap<>(System.getProperties()).forEach((name, value) -> show("property", name, value));
        new TreeMap<>(System.getenv()).forEach((name, value) -> show("variable", name, value));
        show("locale", Locale.getDefault(), Locale.getDefault(Locale.Category.DISPLAY), "%,.1f".formatted(1e3));
        show("zone", ZoneId.systemDefault(), TimeZone.getDefault().getID());
        show("folder", Path.of("").toAbsolutePath(), new File(".").getCanonicalPath());
        show(
                "thread",
                main.getName(),
                main.isDaemon(),
                main.isInterrupted(),
                main.getThreadGroup().getName());
        show(
                "names",
                new Thread(() -> {}).getName(),
                Executors.defaultThreadFactory().newThread(() -> {}).getName());
        show("handler", Thread.getDefaultUncaughtExceptionHandler());
        show("loaders", system.equals(Tenant.class.getClassLoader()), system.equals(main.getContextClassLoader()));
        show("resource", ClassLoader.getSystemResource(Tenant.class.getName().replace('.', '/') + ".class"));
        show("manifests", Collections.list(ClassLoader.getSystemResources("META-INF/MANIFEST.MF")));
        show("heap", Runtime.getRuntime().maxMemory());
        show("input", IO.readln(), IO.readln());
        System.err.println("to standard error");
    }

    private static void show(String what, Object... values) {
        System.out.println(what + " " + Arrays.toString(values));
    }

    private static void doOrdinaryThings(Comm world) throws Exception {
        world.sendObject(new Point(1, "one"), world.rank(), 0);
        show("object", world.receiveObject(Point.class, world.rank(), 0));
        show("stream", IntStream.range(0, 9).boxed().collect(Collectors.groupingBy(i -> i % 2)));
        KEPT.add(DateTimeFormatter.ofLocalizedDateTime(FormatStyle.FULL).format(ZonedDateTime.now(ZoneId.of("UTC"))));
        show(
                "formats",
                NumberFormat.getInstance(Locale.FRANCE).format(0.5),
                "a1".replaceAll("\\d", "%d").formatted(2));
        KEPT.addAll(List.of(
                new SecureRandom().nextLong(),
                UUID.randomUUID(),
                RandomGenerator.getDefault().nextInt()));
        show("digest", MessageDigest.getInstance("SHA-256").digest().length);
        show("scanner", new Scanner(System.in, UTF_8).nextInt());
        Path file = Files.createTempFile("hocket-test-", ".gz");
        try (GZIPOutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
            out.write(new byte[100]);
        }
        Files.writeString(file, "a\nb\n");
        try (Stream<String> lines = Files.lines(file);
                InputStream resource = Tenant.class.getResourceAsStream("Tenant.class");
                ExecutorService pool = Executors.newFixedThreadPool(2)) {
            show("files", lines.toList(), resource.read(), pool.submit(() -> 1).get());
        }
        Files.delete(file);
    }

    /// Wildcards would catch any message of another job's. Rank 0 first waits for the end of its input.
    private static void passRound(Comm world, String word) throws IOException {
        world.barrier();
        System.out.println("joined");
        System.in.readAllBytes();
        for (int round = 0; round < 100; round++) {
            world.sendObject(word, (world.rank() + 1) % world.size(), round);
            String got = world.receiveObject(String.class, Comm.ANY_SOURCE, Comm.ANY_TAG);
            if (!got.equals(word) || round == 0) System.out.println("got " + got);
        }
    }

    private static void leaveMessage(Comm world) {
        for (int rank = 0; rank < world.size(); rank++) world.send(Span.of(new int[] {42}), rank, 0);
        world.barrier();
    }

    private static void printAfterMain() {
        LockSupport.parkNanos(200_000_000);
        System.out.println("after main");
    }

    private static void fail(String message) {
        throw new IllegalStateException(message);
    }

    private static void hang() {
        while (true) LockSupport.park();
    }
}
