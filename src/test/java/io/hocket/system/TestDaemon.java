package io.hocket.system;

import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.LauncherSessionListener;

/// Has each `@RanksTest` run on the daemon that [Jobs] uses, which is not the user's, and with one seed on all ranks.
public final class TestDaemon implements LauncherSessionListener {
    @Override
    public void launcherSessionOpened(LauncherSession session) {
        if (System.getProperty("hocket.classpath") != null) return;
        String classPath =
                Jobs.hocket("classpath").run().assertSuccess().stdout().strip();
        // The first entry is package mpi, which is a program's and not the daemon's.
        System.setProperty("hocket.classpath", classPath.split(":", 2)[1]);
        System.setProperty("hocket.tmp", Jobs.TMP.toString());
        System.setProperty(
                "hocket.cache", Jobs.ROOT.resolve("src/test/target/cache").toString());
        System.setProperty("hocket.spawnd.idle.seconds", "120");
        System.setProperty("seed", System.getProperty("seed", "" + System.nanoTime()));
        System.out.println("-Dseed=" + System.getProperty("seed") + " repeats this run");
    }
}
