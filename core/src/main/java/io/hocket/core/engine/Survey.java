package io.hocket.core.engine;

import org.jspecify.annotations.Nullable;

/// One rank's part in one search for a deadlock; see [Deadlocks].
final class Survey {
    enum Wave {
        /// Is every rank still? This one is cheap, and in a correct program it stops at a rank that works.
        STILLNESS,
        /// What does each wait for, and has it other threads?
        THREADS,
        /// Has anything arrived since? This one also follows the last frame on every network link.
        CONFIRMATION
    }

    final long id;
    final long seniority;
    /// The rank's count of movements when the survey first came. If that changes, the survey is void.
    final long movements;

    Wave wave = Wave.STILLNESS;
    /// Who gets this wave's answer; null at the rank that began the survey.
    @Nullable
    Peer asker;

    int unanswered;
    Findings findings = new Findings();

    Survey(long id, long seniority, long movements) {
        this.id = id;
        this.seniority = seniority;
        this.movements = movements;
    }
}
