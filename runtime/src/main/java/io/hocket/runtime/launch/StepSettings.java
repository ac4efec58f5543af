package io.hocket.runtime.launch;

import io.hocket.core.Setting;
import java.util.List;

/// The settings for start-up under `srun` and `mpiexec`.
public final class StepSettings {
    static final Setting<Long> JOIN_SECONDS = Setting.number(
            "hocket.join.seconds",
            "300",
            1,
            1 << 30,
            "Under srun or mpiexec, how long a rank waits for the others to join");
    static final Setting<Long> FAN_OUT = Setting.number(
            "hocket.rendezvous.fanout",
            "32",
            1,
            4096,
            "Under srun or mpiexec, the most ranks that connect to one rank");
    static final Setting<String> FOLDER = Setting.text(
            "hocket.rendezvous.folder",
            "",
            "Under srun without PMI, a folder that all nodes share; by default hocket.cache");
    static final Setting<String> ADDRESS = Setting.text(
            "hocket.rendezvous.address",
            "",
            "HOST:PORT at which rank 0 meets the others, with HOCKET_RENDEZVOUS_SECRET");
    static final Setting<String> PMIX_LIBRARY =
            Setting.text("hocket.pmix.library", "libpmix.so.2", "The name or path of the PMIx library");

    public static final List<Setting<?>> ALL = List.of(JOIN_SECONDS, FAN_OUT, FOLDER, ADDRESS, PMIX_LIBRARY);

    private StepSettings() {}
}
