package io.hocket.system.dynamic;

import io.hocket.Comm;
import io.hocket.Hocket;
import io.hocket.Intercomm;
import io.hocket.Launch;
import java.io.Serializable;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// Runs a lambda as a spawned job, so that a test shows both sides in one place.
public final class Child {
    /// What each rank does. A lambda may capture strings, and nothing else.
    interface Role extends Serializable {
        void play(Comm world, Intercomm parent) throws Exception;
    }

    private Child() {}

    /// Returns a launch that names the lambda's method and what it has captured.
    static Launch of(int ranks, Role role) {
        try {
            Method describe = role.getClass().getDeclaredMethod("writeReplace");
            describe.setAccessible(true);
            SerializedLambda lambda = (SerializedLambda) describe.invoke(role);
            List<String> args =
                    new ArrayList<>(List.of(lambda.getImplClass().replace('/', '.'), lambda.getImplMethodName()));
            for (int i = 0; i < lambda.getCapturedArgCount(); i++) args.add((String) lambda.getCapturedArg(i));
            return Launch.of(Child.class).ranks(ranks).args(args.toArray(String[]::new));
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException("a role must be a lambda or a static method", e);
        }
    }

    public static void main(String[] args) throws ClassNotFoundException {
        Method role = Arrays.stream(Class.forName(args[0]).getDeclaredMethods())
                .filter(method -> method.getName().equals(args[1]))
                .findFirst()
                .orElseThrow();
        role.setAccessible(true);
        Hocket.run(world -> {
            List<Object> values = new ArrayList<>(List.of(args).subList(2, args.length));
            values.addAll(List.of(world, world.parent().orElseThrow()));
            try {
                role.invoke(null, values.toArray());
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        });
    }
}
