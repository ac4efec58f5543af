package io.hocket.system.cluster;

import io.hocket.Comm;
import io.hocket.Hocket;
import io.hocket.Job;
import io.hocket.JobLayout;
import io.hocket.Op;
import io.hocket.RankFailedException;
import io.hocket.spawnd.client.JvmFlags;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/// A rank under another launcher. Its arguments are what to do, and the rank that does it.
public final class StepProgram {
    private StepProgram() {}

    public static void main(String[] arguments) throws Exception {
        String deed = arguments[0];
        int culprit = arguments.length > 1 ? Integer.parseInt(arguments[1]) : -1;
        switch (deed) {
            case "layout" -> Hocket.run(world -> describe(world, culprit));
            case "throw-after-leaving" -> throwAfterLeaving(culprit);
            case "deadlock" -> Hocket.run(world -> world.probe((world.rank() + 1) % world.size(), 0));
            case "never-leave" -> Hocket.join().world().barrier();
            default -> Hocket.run(world -> misbehave(world, deed, culprit));
        }
    }

    private static void describe(Comm world, int parentOfAJvm) throws Exception {
        JobLayout layout = world.job().layout();
        String line = String.format(
                "rank %d of %d: component %d, %d of %d on node %d of %s, sum %d%n",
                layout.rank(),
                world.size(),
                layout.component(),
                layout.localRank(),
                layout.localCount(),
                layout.nodeId(),
                layout.nodes(),
                world.allReduce(world.rank() + 1L, Op.SUM));
        System.out.print(line); // In one write, since mpiexec does not keep lines whole.
        if (world.rank() != parentOfAJvm) return;
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        ProcessBuilder child = new ProcessBuilder(java, "-cp", System.getProperty("java.class.path"));
        child.command().addAll(JvmFlags.required());
        child.command().addAll(List.of(StepProgram.class.getName(), "layout"));
        child.inheritIO().start().waitFor();
    }

    /// The other ranks neither communicate nor end, so only the step's supervision can stop them.
    private static void misbehave(Comm world, String deed, int culprit) throws Exception {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook " + world.rank())));
        world.barrier();
        if (world.rank() != culprit) {
            if (deed.equals("stuck-hook")) Runtime.getRuntime().addShutdownHook(new Thread(StepProgram::sleepForEver));
            if (deed.equals("outlive-rank-0") && world.rank() == 0) return;
            if (deed.equals("throw")) world.barrier();
            sleepForEver();
        }
        switch (deed) {
            case "exit" -> System.exit(7);
            case "kill" ->
                new ProcessBuilder("sh", "-c", "kill -KILL $PPID").start().waitFor();
            case "outlive-rank-0" -> {
                try {
                    world.receiveObject(String.class, 0, 0);
                } catch (RankFailedException rank0HasLeft) {
                    throw new IllegalStateException("the planned failure");
                }
            }
            default -> throw new IllegalStateException("the planned failure");
        }
    }

    private static void throwAfterLeaving(int culprit) {
        try (Job job = Hocket.join()) {
            if (job.world().rank() == culprit) throw new IllegalStateException("the planned failure");
            sleepForEver();
        }
    }

    private static void sleepForEver() {
        while (true) LockSupport.park();
    }
}
