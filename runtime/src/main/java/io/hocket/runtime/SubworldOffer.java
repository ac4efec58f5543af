package io.hocket.runtime;

import io.hocket.spawnd.client.Fields;
import java.util.ArrayList;
import java.util.List;

/// What each parent and each worker says at the start of a subworld's job, in one round.
///
/// @param problem why a worker cannot run the program
/// @param channels of the new intercommunicator
/// @param worldChannels of the job's world; a parent has none
@SuppressWarnings("ArrayRecordComponent")
record SubworldOffer(boolean spent, String problem, long[] channels, long[] worldChannels) {
    private static final int MAX_PROBLEM_CHARS = 140;

    /// @param spent whether this worker must not run another job
    static List<SubworldOffer> exchange(
            Intercommunicator control, boolean spent, String problem, Ends ends, Ends worldEnds) {
        Fields.Writer own = new Fields.Writer()
                .putFlag(spent)
                .putText(problem.substring(0, Math.min(problem.length(), MAX_PROBLEM_CHARS)));
        List<SubworldOffer> offers = new ArrayList<>();
        for (byte[] part : Rounds.allGather(
                control.all, worldEnds.writeChannels(ends.writeChannels(own)).toBytes())) {
            Fields.Reader in = new Fields.Reader(part);
            offers.add(new SubworldOffer(in.getFlag(), in.getText(), Ends.readChannels(in), Ends.readChannels(in)));
        }
        return offers;
    }

    static boolean allReady(List<SubworldOffer> offers) {
        for (SubworldOffer offer : offers) {
            if (offer.spent || !offer.problem.isEmpty()) return false;
        }
        return true;
    }

    /// Makes the job's intercommunicator, on the links that `control` has.
    static Intercommunicator connect(
            JoinedJob job, Intercommunicator control, int parents, Ends ends, List<SubworldOffer> offers) {
        List<long[]> channels = new ArrayList<>();
        for (SubworldOffer offer : offers) channels.add(offer.channels);
        return Intercommunicator.assemble(job, ends, control.all.members, channels, parents, control.all.rank());
    }
}
