package io.hocket.collectives.plan;

/// What a call asks for.
public enum Collective {
    BARRIER,
    BROADCAST,
    REDUCE,
    ALL_REDUCE,
    GATHER,
    SCATTER,
    ALL_GATHER,
    ALL_TO_ALL,
    REDUCE_SCATTER,
    SCAN,
    EXCLUSIVE_SCAN
}
