package io.hocket.bench;

import io.hocket.Comm;
import io.hocket.Type;

/// What a trial works with on one rank.
///
/// @param world all ranks
/// @param trial the case and size
/// @param in the buffer that is received into
/// @param out the buffer that is sent from
record Fixture(Comm world, Trial trial, Buffer in, Buffer out) {
    private static final byte BASELINE_FILLING = 0x3f;

    static Fixture allocate(Comm world, Trial trial, Memory memory) {
        Type type = trial.kind().addsDoubles() ? Type.DOUBLE : Type.BYTE;
        int bytes = trial.bufferBytes(world.size());
        Fixture fixture =
                new Fixture(world, trial, memory.allocate(world, type, bytes), memory.allocate(world, type, bytes));
        fixture.in.memory.fill(BASELINE_FILLING);
        fixture.out.memory.fill(BASELINE_FILLING);
        return fixture;
    }
}
