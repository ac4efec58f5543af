package io.hocket.runtime;

import io.hocket.Messages;
import io.hocket.Request;
import io.hocket.Span;
import io.hocket.Status;
import io.hocket.core.engine.Messenger;
import io.hocket.runtime.objects.ObjectCodec;
import java.util.Optional;

/// [Messages] on a [Messenger], for both kinds of communicator.
interface MessageCalls extends Messages {
    Messenger messenger();

    ObjectCodec codec();

    @Override
    default void send(Span span, int to, int tag) {
        messenger().send(span, to, tag);
    }

    @Override
    default void sendSynchronous(Span span, int to, int tag) {
        messenger().sendSynchronous(span, to, tag);
    }

    @Override
    default Status receive(Span span, int from, int tag) {
        return messenger().receive(span, from, tag);
    }

    @Override
    default Status sendReceive(Span outgoing, int to, int sendTag, Span incoming, int from, int receiveTag) {
        return messenger().sendReceive(outgoing, to, sendTag, incoming, from, receiveTag);
    }

    @Override
    default Request startSend(Span span, int to, int tag) {
        return messenger().startSend(span, to, tag);
    }

    @Override
    default Request startSendSynchronous(Span span, int to, int tag) {
        return messenger().startSendSynchronous(span, to, tag);
    }

    @Override
    default Request startReceive(Span span, int from, int tag) {
        return messenger().startReceive(span, from, tag);
    }

    @Override
    default Status probe(int from, int tag) {
        return messenger().probe(from, tag);
    }

    @Override
    default Optional<Status> tryProbe(int from, int tag) {
        return messenger().tryProbe(from, tag);
    }

    @Override
    default void sendObject(Object value, int to, int tag) {
        codec().send(value, encoded -> messenger().send(encoded, to, tag));
    }

    @Override
    default <T> T receiveObject(Class<T> type, int from, int tag) {
        return codec().receive(type, room -> messenger().receiveObject(room, from, tag));
    }
}
