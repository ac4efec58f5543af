package io.hocket.system.launch;

import io.hocket.ProcessName;
import io.hocket.RankFailedException;
import io.hocket.core.Component;
import io.hocket.runtime.launch.Launcher;
import io.hocket.runtime.launch.Membership;
import io.hocket.system.Jobs;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/// A rank that does what its arguments say, one step each. It talks to the launcher directly, so that a test can
/// put events in an order that a real program meets only by chance.
public final class Scripted {
    private Membership membership;

    /// Describes a job with one rank for each script, whose steps are separated by spaces.
    static Jobs job(String... scripts) {
        List<String> words = new ArrayList<>(List.of("run"));
        for (String script : scripts) {
            if (words.size() > 1) words.add(":");
            words.addAll(List.of("-cp", Jobs.classPathOf(Scripted.class), Scripted.class.getName()));
            if (!script.isEmpty()) words.addAll(List.of(script.split(" ", -1)));
        }
        return Jobs.hocket(words.toArray(String[]::new));
    }

    void main(String[] steps) throws Exception {
        for (String step : steps) {
            String[] parts = step.split("=", 2);
            perform(parts[0], parts.length == 2 ? parts[1].replace("\\n", "\n") : "");
        }
    }

    private void perform(String step, String value) throws Exception {
        switch (step) {
            case "join" -> membership = launcher().join();
            case "leave" -> membership.leave();
            case "name" -> System.out.println(membership.name().rank() + "/" + membership.size());
            case "launcher" -> System.out.println(launcher().name());
            case "ready" ->
                System.out.println("ready " + ProcessHandle.current().pid());
            case "print" -> System.out.print(value);
            case "warn" -> System.err.print(value);
            case "property" -> System.out.println(System.getProperty(value));
            case "heap" -> System.out.println(Runtime.getRuntime().maxMemory());
            case "read" -> System.out.println(value + new String(System.in.readAllBytes(), System.out.charset()));
            case "sleep" -> Thread.sleep(Long.parseLong(value));
            case "hang" -> hang();
            case "touch" -> Files.createFile(Path.of(value));
            case "await" -> {
                while (Files.notExists(Path.of(value))) Thread.sleep(5);
            }
            case "thread" -> new Thread(Scripted::hang).start();
            case "hook" -> Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook ran")));
            case "stuck-hook" -> Runtime.getRuntime().addShutdownHook(new Thread(Scripted::hang));
            case "child" ->
                System.out.println("child "
                        + new ProcessBuilder("sleep", "60").inheritIO().start().pid());
            case "child-jvm" -> runCopyOfThisJvm();
            case "interrupt" -> Thread.currentThread().interrupt();
            case "exit" -> System.exit(Integer.parseInt(value));
            case "throw" -> throw new IllegalStateException(value);
            case "report" -> membership.fail(new IllegalStateException(value));
            case "fail" -> fail(new IllegalStateException(value));
            case "fail-in-thread" -> new Thread(() -> fail(new IllegalStateException(value))).start();
            case "blame" ->
                membership.fail(new RankFailedException(
                        new ProcessName(membership.name().job(), Integer.parseInt(value)), "lost a peer"));
            default -> throw new IllegalArgumentException(step);
        }
    }

    private static Launcher launcher() {
        return Component.candidates(Launcher.class, Launcher.CHOICE).stream()
                .filter(Launcher::isPresent)
                .findFirst()
                .orElseThrow();
    }

    private void fail(RuntimeException failure) {
        membership.fail(failure);
        throw failure;
    }

    private static void runCopyOfThisJvm() throws Exception {
        List<String> command = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java"));
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Scripted.class.getName()));
        command.addAll(List.of("launcher", "join", "name", "leave"));
        new ProcessBuilder(command).inheritIO().start().waitFor();
    }

    private static void hang() {
        while (true) LockSupport.park();
    }
}
