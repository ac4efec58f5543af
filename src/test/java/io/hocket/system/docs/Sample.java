package io.hocket.system.docs;

import java.util.List;
import java.util.regex.Pattern;

/// A block of Java in the manual. docs/developing.md says how each kind is run.
///
/// @param line where the code starts in the page
/// @param api the dialect of package `mpi`
record Sample(String page, int line, String api, String code) {
    private static final Pattern TOP_LEVEL_CLASS = Pattern.compile("(?m)^(?:public )?(?:final )?class (\\w+)");

    boolean isTest() {
        return code.contains("@RanksTest");
    }

    boolean isBenchmark() {
        return code.contains("@Benchmark");
    }

    String packageName() {
        return "manual." + page.replaceAll("\\W", "_") + line;
    }

    /// Returns the simple names of the top-level classes of [#source].
    List<String> classes() {
        return isFragment()
                ? List.of("Fragment")
                : TOP_LEVEL_CLASS
                        .matcher(code)
                        .results()
                        .map(found -> found.group(1))
                        .toList();
    }

    /// Returns a compilation unit whose lines have the numbers that they have in the page.
    String source() {
        String lines = "\n".repeat(line - 1) + code;
        String start = "package " + packageName() + ";";
        if (!isFragment()) return start + lines;
        return start + "import module java.base; import io.hocket.*;"
                + "class Fragment { void main() { Hocket.run(world -> {" + lines + "}); } }";
    }

    private boolean isFragment() {
        return !TOP_LEVEL_CLASS.matcher(code).find();
    }

    @Override
    public String toString() {
        return page + ":" + line;
    }
}
