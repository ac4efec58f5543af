package io.hocket.control;

/// Says which of a rank's waits a message is for.
///
/// @param group the group's key
/// @param source the sender's rank in the world
/// @param fromLeader whether it is the leader's answer, rather than a member's call
record Route(long group, int source, boolean fromLeader) {
    // Written out because a record's generated methods take a cold JVM tens of milliseconds to link.
    @Override
    public boolean equals(Object other) {
        return other instanceof Route that
                && group == that.group
                && source == that.source
                && fromLeader == that.fromLeader;
    }

    @Override
    public int hashCode() {
        return (Long.hashCode(group) * 8191 + source) * 2 + (fromLeader ? 1 : 0);
    }
}
