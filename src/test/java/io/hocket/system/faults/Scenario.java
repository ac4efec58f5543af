package io.hocket.system.faults;

import io.hocket.Comm;
import io.hocket.Hocket;
import io.hocket.Launch;
import io.hocket.system.Jobs;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/// Runs a test class's static method `name(Comm world)` as a whole job, for tests of how that job ends.
public final class Scenario {
    private Scenario() {}

    static Jobs job(int ranks, Class<?> owner, String name) {
        return Jobs.of(ranks, Scenario.class, owner.getName(), name);
    }

    static Launch launch(int ranks, Class<?> owner, String name) {
        return Launch.of(Scenario.class).ranks(ranks).args(owner.getName(), name);
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        Method body = Class.forName(args[0]).getDeclaredMethod(args[1], Comm.class);
        Hocket.run(world -> {
            try {
                body.invoke(null, world);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        });
    }
}
