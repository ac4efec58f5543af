package app;

import io.hocket.Hocket;
import io.hocket.Intercomm;
import io.hocket.Launch;

/// Spawns two children, and prints where the libraries of the parents and of the children come from.
public final class Main {
    private record Role(String name) {}

    private Main() {}

    public static void main(String[] arguments) {
        Hocket.run(world -> {
            boolean isChild = world.parent().isPresent();
            Role role = new Role(isChild ? "children" : "parents");
            String report = Libraries.count(world) + " " + role.name() + ": " + Libraries.origins();
            if (world.rank() == 0) System.out.println(report);
            try (Intercomm others = isChild
                    ? world.parent().get()
                    : world.spawn(Launch.of(Main.class).ranks(2))) {
                others.barrier();
                if (Libraries.MAY_USE_UNSAFE
                        && !world.broadcastObject(Role.class, role, 0).equals(role)) {
                    throw new IllegalStateException("the object has changed");
                }
            }
        });
    }
}
