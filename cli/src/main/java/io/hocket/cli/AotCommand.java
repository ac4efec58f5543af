package io.hocket.cli;

import io.hocket.HocketException;
import io.hocket.spawnd.AotTraining;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/// `hocket aot`: makes the workers' AOT cache. The script has made the command's own by then.
@Command(
        name = "aot",
        description = "Makes the AOT caches that JVMs start from. Every build does this.",
        mixinStandardHelpOptions = true)
final class AotCommand implements Callable<Integer> {
    @Override
    public Integer call() throws IOException, InterruptedException {
        Optional<String> problem = new AotTraining(ClassPaths.installation()).ensureCache();
        if (problem.isPresent()) throw new HocketException("no AOT cache was made: " + problem.get());
        return 0;
    }
}
