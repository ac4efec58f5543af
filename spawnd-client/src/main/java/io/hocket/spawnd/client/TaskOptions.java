package io.hocket.spawnd.client;

import java.util.List;

/// How and where the ranks of a [Program] are started.
///
/// @param isCommand whether the program is no Java class, and its `mainClass` names a file to execute
/// @param bound whether each rank is held to one core
/// @param pmi whether each rank gets a connection to a PMI server
/// @param tagged whether each line of output starts with the rank and the stream
/// @param hosts the hosts that the ranks go to in turn, or none for any of the job's
public record TaskOptions(boolean isCommand, boolean bound, boolean pmi, boolean tagged, List<String> hosts) {
    static final TaskOptions DEFAULT = onHosts(List.of());

    public TaskOptions {
        hosts = List.copyOf(hosts);
    }

    public static TaskOptions onHosts(List<String> hosts) {
        return new TaskOptions(false, false, false, false, hosts);
    }

    /// Returns whether each rank must be a process that serves nothing else.
    public boolean needsNewProcess() {
        return isCommand || bound || pmi;
    }

    Fields.Writer write(Fields.Writer out) {
        return out.putFlag(isCommand)
                .putFlag(bound)
                .putFlag(pmi)
                .putFlag(tagged)
                .putTexts(hosts);
    }

    static TaskOptions read(Fields.Reader in) {
        return new TaskOptions(in.getFlag(), in.getFlag(), in.getFlag(), in.getFlag(), in.getTexts());
    }
}
