package io.hocket.collectives.plan;

/// One thing that a rank does. Steps are issued in order.
///
/// A transfer starts when it is issued and is only known to have finished after the next [Await], or the end of the
/// plan. Until then nothing else may write what it reads, or touch what it writes. A send may not finish until its
/// receive is issued. Transfers between two ranks match in order, and their counts are equal. Local steps finish at
/// once. The target of a fold is either exactly one of its operands or apart from both.
public sealed interface Step {
    record Send(int peer, Region source) implements Step {}

    record Receive(int peer, Region target) implements Step {}

    /// Combines a message with `operand` as it arrives, without storing it first.
    ///
    /// @param peerFirst whether the message is the left operand
    record ReceiveAndFold(int peer, Region operand, Region target, boolean peerFirst) implements Step {}

    record Copy(Region source, Region target) implements Step {}

    record Fold(Region left, Region right, Region target) implements Step {}

    /// Ends a round: waits for every transfer issued so far.
    record Await() implements Step {}
}
