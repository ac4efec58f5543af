package io.hocket.runtime.worker;

import io.hocket.runtime.launch.Membership;
import io.hocket.runtime.launch.SupervisedRank;
import io.hocket.spawnd.client.Program;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Optional;

/// Finds a program's entry point as the `java` command does (JLS 12.1.4): `main(String[])` before `main()`, static
/// or not, declared or inherited, and not private.
public final class MainMethod {
    private static final int FAILED = 1;

    private MainMethod() {}

    /// Runs a program from the system class loader.
    static void run(Program program, SupervisedRank rank) {
        System.setProperty(
                "sun.java.command", (program.mainClass() + " " + String.join(" ", program.arguments())).strip());
        try {
            call(of(program.mainClass(), ClassLoader.getSystemClassLoader()), program.arguments(), rank);
        } catch (ReflectiveOperationException e) {
            rank.reportUnrunnable(String.valueOf(e.getMessage()));
            System.exit(FAILED);
        }
    }

    /// Calls what [#of] found, and ends the JVM if it throws.
    public static void call(MethodHandle main, List<String> arguments, Membership rank) {
        try {
            main.invokeExact(arguments.toArray(new String[0]));
        } catch (Throwable thrown) {
            try {
                rank.fail(thrown);
                Thread.currentThread().getUncaughtExceptionHandler().uncaughtException(Thread.currentThread(), thrown);
            } finally {
                System.exit(FAILED); // Other threads must not keep a failed rank alive.
            }
        }
    }

    /// Returns a handle of type `(String[])void` that runs the program. The exception's message is for the user.
    public static MethodHandle of(String className, ClassLoader loader) throws ReflectiveOperationException {
        try {
            return link(className, loader);
        } catch (ExceptionInInitializerError e) {
            return MethodHandles.dropArguments(
                    MethodHandles.throwException(void.class, Error.class).bindTo(e), 0, String[].class);
        } catch (LinkageError e) {
            throw new ClassNotFoundException("the class " + className + " cannot be loaded: " + e, e);
        }
    }

    private static MethodHandle link(String className, ClassLoader loader) throws ReflectiveOperationException {
        Class<?> type = load(className, loader);
        Method main = find(type, String[].class)
                .or(() -> find(type))
                .orElseThrow(() -> new NoSuchMethodException(
                        "the class " + className + " has no method void main(String[]) or void main()"));
        main.setAccessible(true);
        MethodHandle handle = MethodHandles.lookup().unreflect(main).asFixedArity();
        if (!Modifier.isStatic(main.getModifiers())) {
            handle = MethodHandles.foldArguments(
                    handle.asType(handle.type().changeParameterType(0, type)), constructor(type));
        } else if (!main.getDeclaringClass().equals(type)) {
            Class.forName(type.getName(), true, loader); // Calling an inherited method would not initialise it.
        }
        return main.getParameterCount() == 0 ? MethodHandles.dropArguments(handle, 0, String[].class) : handle;
    }

    private static Class<?> load(String className, ClassLoader loader) throws ClassNotFoundException {
        try {
            return Class.forName(className.replace('/', '.'), false, loader);
        } catch (ClassNotFoundException e) {
            throw new ClassNotFoundException(
                    "the class " + className + " is not on the class path. Check its full name, and -cp.", e);
        }
    }

    private static Optional<Method> find(Class<?> type, Class<?>... parameters) {
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            try {
                return Optional.of(owner.getDeclaredMethod("main", parameters)).filter(MainMethod::isLaunchable);
            } catch (NoSuchMethodException notHere) {
                // A superclass may have it.
            }
        }
        try {
            return Optional.of(type.getMethod("main", parameters)).filter(MainMethod::isLaunchable);
        } catch (NoSuchMethodException notInAnInterfaceEither) {
            return Optional.empty();
        }
    }

    private static boolean isLaunchable(Method method) {
        return method.getReturnType() == void.class && !Modifier.isPrivate(method.getModifiers());
    }

    private static MethodHandle constructor(Class<?> type) throws ReflectiveOperationException {
        for (Constructor<?> constructor : type.getDeclaredConstructors()) {
            if (constructor.getParameterCount() == 0
                    && !Modifier.isPrivate(constructor.getModifiers())
                    && !Modifier.isAbstract(type.getModifiers())) {
                constructor.setAccessible(true);
                return MethodHandles.lookup().unreflectConstructor(constructor);
            }
        }
        throw new InstantiationException("the main method of " + type.getName() + " is not static, so the class must"
                + " be concrete and have a constructor that takes no arguments and is not private");
    }
}
