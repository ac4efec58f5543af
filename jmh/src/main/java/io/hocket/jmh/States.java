package io.hocket.jmh;

import static java.lang.invoke.MethodType.methodType;

import java.lang.annotation.Annotation;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.Blackhole;

/// A benchmark's states in a peer, made and set up in the order in which JMH does it in rank 0. A peer cannot tell one
/// iteration from the next, so to it the trial has just one.
final class States {
    private final Map<Class<?>, Object> made = new HashMap<>();
    private final Map<String, String> parameters;

    /// Each after those that it depends on.
    private final List<Object> states = new ArrayList<>();

    private final Blackhole blackhole = new Blackhole(
            "Today's password is swordfish. I understand instantiating Blackholes directly is dangerous.");

    States(Ranks ranks, Map<String, String> parameters) {
        this.parameters = parameters;
        made.put(Ranks.class, ranks);
        made.put(Blackhole.class, blackhole);
    }

    /// Sets up all that rank 0 does for `benchmark`, and returns a handle of type `()void` for one call of `method`.
    MethodHandle operation(Class<?> type, Method benchmark, Method method) throws Throwable {
        for (Method user : List.of(benchmark, method)) {
            for (Class<?> state : statesFor(type, user)) {
                if (!made.containsKey(state)) make(state);
            }
        }
        MethodHandle operation = bind(Objects.requireNonNull(made.get(type)), method);
        for (MethodHandle setUp : helpers(states, Setup.class, Level.Iteration)) setUp.invokeExact();
        for (MethodHandle setUp : helpers(states, Setup.class, Level.Invocation).reversed())
            operation = MethodHandles.foldArguments(operation, setUp);
        for (MethodHandle tearDown : helpers(states.reversed(), TearDown.class, Level.Invocation))
            operation = MethodHandles.foldArguments(tearDown, operation);
        return operation;
    }

    void tearDown() throws Throwable {
        for (Level level : List.of(Level.Iteration, Level.Trial)) {
            for (MethodHandle tearDown : helpers(states.reversed(), TearDown.class, level)) tearDown.invokeExact();
        }
    }

    /// Returns the classes that a call of `method` needs, those that are furthest from it first.
    private static List<Class<?>> statesFor(Class<?> type, Method method) {
        List<Class<?>> needed = new ArrayList<>(statesTakenBy(method));
        needed.add(type);
        for (int i = 0; i < needed.size(); i++) {
            for (Method helper : methodsOf(needed.get(i))) {
                if (helper.isAnnotationPresent(Setup.class) || helper.isAnnotationPresent(TearDown.class))
                    needed.addAll(statesTakenBy(helper));
            }
        }
        return needed.reversed();
    }

    /// JMH's own parameters, such as `BenchmarkParams`, are null in a peer.
    private static List<Class<?>> statesTakenBy(Method method) {
        return Stream.of(method.getParameterTypes())
                .filter(type -> type.isAnnotationPresent(State.class))
                .toList();
    }

    private void make(Class<?> type) throws Throwable {
        Object state = type.getConstructor().newInstance();
        made.put(type, state);
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
                String text = parameters.get(field.getName());
                if (text == null || !field.isAnnotationPresent(Param.class)) continue;
                field.setAccessible(true);
                field.set(state, parse(field.getType(), text));
            }
        }
        for (MethodHandle setUp : helpers(List.of(state), Setup.class, Level.Trial)) setUp.invokeExact();
        states.add(state);
    }

    private static Object parse(Class<?> type, String text) throws ReflectiveOperationException {
        Class<?> boxed = methodType(type).wrap().returnType();
        if (boxed == String.class) return text;
        return boxed == Character.class
                ? text.charAt(0)
                : boxed.getMethod("valueOf", String.class).invoke(null, text);
    }

    private List<MethodHandle> helpers(List<Object> of, Class<? extends Annotation> kind, Level level)
            throws Throwable {
        List<MethodHandle> helpers = new ArrayList<>();
        for (Object state : of) {
            for (Method method : methodsOf(state.getClass())) {
                Annotation mark = method.getAnnotation(kind);
                if ((mark instanceof Setup setUp && setUp.value() == level)
                        || (mark instanceof TearDown tearDown && tearDown.value() == level))
                    helpers.add(bind(state, method));
            }
        }
        return helpers;
    }

    /// Returns the methods that `type` declares or inherits, by their class's name and then their own, as JMH sorts.
    static List<Method> methodsOf(Class<?> type) {
        List<Method> methods = new ArrayList<>();
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass())
            methods.addAll(List.of(owner.getDeclaredMethods()));
        methods.removeIf(Method::isSynthetic);
        methods.sort(
                Comparator.comparing(method -> method.getDeclaringClass().getCanonicalName() + "." + method.getName()));
        return methods;
    }

    /// A result goes into the blackhole, or the JIT could drop the work that leads to it.
    private MethodHandle bind(Object instance, Method method) throws Throwable {
        method.setAccessible(true);
        MethodHandle call = MethodHandles.lookup().unreflect(method);
        if (!Modifier.isStatic(method.getModifiers())) call = call.bindTo(instance);
        call = MethodHandles.insertArguments(
                call, 0, Stream.of(method.getParameterTypes()).map(made::get).toArray());
        Class<?> result = call.type().erase().returnType();
        if (result == void.class) return call;
        MethodHandle consume = MethodHandles.lookup().bind(blackhole, "consume", methodType(void.class, result));
        return MethodHandles.filterReturnValue(call.asType(methodType(result)), consume);
    }
}
