package io.hocket.bench;

import java.util.List;
import java.util.Optional;

/// One job of a benchmark: an interface to Hocket, and a way to use it.
///
/// @param api [#OWN_API], or a dialect of package `mpi`
/// @param mode how the trials are run
record Series(String api, Mode mode) {
    static final String OWN_API = "hocket";

    Series {
        if (!List.of(OWN_API, "openmpi", "mpj").contains(api)) {
            throw new IllegalArgumentException("--api is '" + api + "', but must be hocket, openmpi or mpj");
        }
    }

    boolean isInMpi() {
        return !api.equals(OWN_API);
    }

    /// Returns why this cannot time `trial`, if it cannot.
    Optional<String> objectionTo(Trial trial) {
        Case kind = trial.kind();
        Memory memory = mode.memory();
        boolean movesSpans = !kind.usesWindow() && kind != Case.OBJECT;
        boolean inArraysOrBuffers = memory == Memory.HEAP || memory == Memory.NATIVE;
        if (mode.percentiles() && kind != Case.PINGPONG) {
            return Optional.of("--percentiles times pingpong only, not " + kind);
        } else if (mode.touch() && (kind.usualSizes.isEmpty() || memory == Memory.STRIDED || isInMpi())) {
            return Optional.of("--touch does not go with " + kind + " through " + this);
        } else if (mode.threads() > 1 && (kind.usesWindow() || isInMpi() || mode.percentiles())) {
            return Optional.of("--threads does not go with windows, package mpi or --percentiles");
        } else if (memory == Memory.STRIDED && trial.bytes() % Double.BYTES != 0) {
            return Optional.of("strided memory holds doubles, so a size must be a multiple of 8, not " + trial.bytes());
        } else if (isInMpi() ? !movesSpans || !inArraysOrBuffers : !suits(kind, memory)) {
            return Optional.of(kind + " is not timed through " + this);
        }
        return Optional.empty();
    }

    private static boolean suits(Case kind, Memory memory) {
        return kind == Case.OBJECT ? memory == Memory.HEAP : !kind.usesWindow() || memory != Memory.STRIDED;
    }

    @Override
    public String toString() {
        return api + "/" + mode.memory();
    }
}
