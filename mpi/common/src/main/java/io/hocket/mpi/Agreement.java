package io.hocket.mpi;

import io.hocket.HocketException;
import io.hocket.Messages;
import io.hocket.Request;
import io.hocket.Span;
import io.hocket.runtime.Extensions;
import java.util.stream.IntStream;

/// The ranks' comparison of their calls, in a collective that is made of messages. It is exactly one of the engine's
/// collectives, so a rank that is in any other call fails too, and all stay in step.
///
/// @param meeting that collective
/// @param check throws if what the meeting has gathered shows a mistake
record Agreement(Request meeting, Runnable check) {
    // What each rank of two groups says of a call that has a root.
    private static final int NAME = 0;
    private static final int DETAILS = 1;
    private static final int ROOT = 2;
    private static final int WORDS = 3;

    static Agreement start(Endpoint endpoint, String call) {
        return new Agreement(Extensions.startAgreeOn(endpoint.messages(), endpoint.describe(call)), () -> {});
    }

    /// Two groups name one root in three ways, so each rank has to see what all have said.
    ///
    /// @param details are not compared on the ranks that take no part
    static Agreement startBetweenGroups(Endpoint endpoint, String name, String details, int root) {
        String call = endpoint.describe(name + details);
        int[] own = {name.hashCode(), details.hashCode(), root};
        int[] all = new int[WORDS * (endpoint.size() + endpoint.peers())];
        int firstSize = endpoint.sideOffset == 0 ? endpoint.peers() : endpoint.size();
        Request meeting = Extensions.startComparing(endpoint.messages(), call, Span.of(own), Span.of(all));
        return new Agreement(meeting, () -> compare(call, all, firstSize));
    }

    private static void compare(String call, int[] said, int firstSize) {
        int ranks = said.length / WORDS;
        for (int rank = 1; rank < ranks; rank++) {
            if (said[WORDS * rank + NAME] != said[NAME]) {
                throw disagreement(ErrorClass.OTHER, call, "ranks 0 and %d are in different calls".formatted(rank));
            }
        }
        int root = IntStream.range(0, ranks)
                .filter(rank -> said[WORDS * rank + ROOT] == Endpoint.ROOT)
                .findFirst()
                .orElseThrow(() -> disagreement(ErrorClass.ROOT, call, "no rank passes MPI.ROOT"));
        for (int rank = 0; rank < ranks; rank++) {
            boolean besideRoot = (rank < firstSize) == (root < firstSize);
            int rootInGroup = root < firstSize ? root : root - firstSize;
            int needed = rank == root ? Endpoint.ROOT : besideRoot ? Messages.NO_RANK : rootInGroup;
            int given = said[WORDS * rank + ROOT];
            if (given != needed) {
                throw disagreement(
                        ErrorClass.ROOT,
                        call,
                        "rank %d is the root, so rank %d must pass %s, but passes %s"
                                .formatted(root, rank, nameOf(needed), nameOf(given)));
            }
            if (!besideRoot && said[WORDS * rank + DETAILS] != said[WORDS * root + DETAILS]) {
                throw disagreement(
                        ErrorClass.OTHER,
                        call,
                        "ranks %d and %d have different counts, types or operations".formatted(root, rank));
            }
        }
    }

    private static String nameOf(int root) {
        return root == Endpoint.ROOT ? "MPI.ROOT" : root == Messages.NO_RANK ? "MPI.PROC_NULL" : Integer.toString(root);
    }

    private static MpiError disagreement(ErrorClass kind, String call, String problem) {
        return kind.error("the ranks disagree on a collective: in %s, with ranks numbered as by merge, %s"
                .formatted(call, problem));
    }

    void await() {
        meeting.await();
        check.run();
    }

    /// Does not wait.
    boolean hasFailed() {
        if (Waits.pendingPart(meeting) != null) return false;
        try {
            await();
            return false;
        } catch (HocketException failure) {
            return true;
        }
    }
}
