package io.hocket.runtime;

import io.hocket.HocketException;
import io.hocket.core.engine.Context;
import io.hocket.core.engine.Engine;
import io.hocket.spawnd.client.Fields;
import java.util.ArrayList;
import java.util.List;

/// One rank's contexts for a communicator that is being made. Each rank picks its own and tells the others their
/// channels, so threads that make communicators at once never compete for an id.
record Ends(Engine engine, List<Context> contexts) {
    static final int MESSAGES = 0;
    static final int COLLECTIVES = 1;

    /// The context for messages between the groups of an intercommunicator.
    static final int BETWEEN = 2;

    static Ends ofComm(Engine engine) {
        return open(engine, COLLECTIVES + 1);
    }

    static Ends ofIntercomm(Engine engine) {
        return open(engine, BETWEEN + 1);
    }

    private static Ends open(Engine engine, int count) {
        Ends ends = new Ends(engine, new ArrayList<>());
        try {
            while (ends.contexts.size() < count)
                ends.contexts.add(engine.openContext(ends.contexts.size() == COLLECTIVES));
            return ends;
        } catch (HocketException e) {
            ends.close();
            throw e;
        }
    }

    Context get(int which) {
        return contexts.get(which);
    }

    long[] channels() {
        long[] channels = new long[contexts.size()];
        for (int i = 0; i < channels.length; i++) channels[i] = get(i).channel();
        return channels;
    }

    Fields.Writer writeChannels(Fields.Writer out) {
        out.putInt(contexts.size());
        for (Context context : contexts) out.putLong(context.channel());
        return out;
    }

    static long[] readChannels(Fields.Reader in) {
        long[] channels = new long[in.getCount()];
        for (int i = 0; i < channels.length; i++) channels[i] = in.getLong();
        return channels;
    }

    /// @param channels all the channels of each of the members
    void bind(int which, List<Member> members, List<long[]> channels, int rank, boolean dynamic) {
        long[] chosen = new long[members.size()];
        for (int i = 0; i < chosen.length; i++) chosen[i] = channels.get(i)[which];
        engine.bind(get(which), Member.peersOf(members), chosen, rank, dynamic);
    }

    void close() {
        contexts.forEach(engine::close);
    }
}
