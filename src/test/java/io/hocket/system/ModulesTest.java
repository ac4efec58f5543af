package io.hocket.system;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.hocket.spawnd.client.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/// Holds the order of the modules: each depends only on those in lower layers.
@Overlaps
class ModulesTest {
    private static final List<Set<String>> LAYERS_FROM_THE_BOTTOM = List.of(
            Set.of("core"),
            Set.of("control"),
            Set.of("transport-shm", "transport-udp"),
            Set.of("collectives"),
            Set.of("spawnd-client"),
            Set.of("runtime"),
            Set.of("mpi/common"),
            Set.of("spawnd"),
            Set.of("junit", "jmh", "mpi/openmpi", "mpi/mpj"),
            Set.of("bench", "examples"),
            Set.of("cli"));

    private static JavaClasses classesOf(String module) {
        return new ClassFileImporter()
                .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_PACKAGE_INFOS)
                .importPath(Jobs.ROOT.resolve(module).resolve("target/classes"));
    }

    @Test
    void everyModuleHasALayer() throws IOException {
        List<String> built = Pattern.compile("<module>(.*)</module>")
                .matcher(Files.readString(Jobs.ROOT.resolve("pom.xml")))
                .results()
                .map(match -> match.group(1))
                .filter(module -> !Set.of("bom", "shaded", "src/test").contains(module))
                .toList();
        assertThat(LAYERS_FROM_THE_BOTTOM.stream().flatMap(Set::stream)).containsExactlyInAnyOrderElementsOf(built);
    }

    @Test
    void aModuleDependsOnlyOnThoseBelowIt() {
        Map<String, String> moduleOfClass = new HashMap<>();
        Map<String, Integer> layerOfModule = new HashMap<>();
        Map<String, JavaClasses> modules = new HashMap<>();
        for (int layer = 0; layer < LAYERS_FROM_THE_BOTTOM.size(); layer++) {
            for (String module : LAYERS_FROM_THE_BOTTOM.get(layer)) {
                layerOfModule.put(module, layer);
                modules.put(module, classesOf(module));
                for (JavaClass type : modules.get(module)) moduleOfClass.put(type.getName(), module);
            }
        }
        assertThat(moduleOfClass).containsEntry("io.hocket.Hocket", "core").containsEntry("io.hocket.cli.Main", "cli");
        // The dialects' classes have the same names, so each must count as its own.
        moduleOfClass.keySet().removeIf(name -> name.startsWith("mpi."));

        modules.forEach((module, types) -> assertThat(types.stream()
                        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                        .filter(use -> {
                            String used = moduleOfClass.getOrDefault(
                                    use.getTargetClass().getBaseComponentType().getName(), module);
                            return !used.equals(module) && layerOfModule.get(used) >= layerOfModule.get(module);
                        }))
                .as("uses by %s of modules that are not below it", module)
                .isEmpty());
    }

    /// A daemon that a lone JVM, a task of `srun` or a test starts has only the modules that it is given this way.
    @Test
    void aJvmFindsEveryModuleThatARankNeeds() throws IOException {
        List<String> found = Installation.discover().classPath();
        for (Set<String> layer : LAYERS_FROM_THE_BOTTOM.subList(0, LAYERS_FROM_THE_BOTTOM.indexOf(Set.of("spawnd")))) {
            for (String module : layer)
                assertThat(found).as(module).anyMatch(entry -> entry.contains("/" + module + "/target/"));
        }
    }

    @Test
    void theSpawndClientUsesTheJdkAlone() {
        classes()
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("java..", "org.jspecify..", "io.hocket.spawnd.client..")
                .check(classesOf("spawnd-client"));
    }

    @Test
    void thePublicApiUsesNoDependencysTypes() {
        classes()
                .that()
                .resideInAPackage("io.hocket")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("java..", "org.jspecify..", "io.hocket", "io.hocket.core..")
                .check(classesOf("core"));
    }
}
