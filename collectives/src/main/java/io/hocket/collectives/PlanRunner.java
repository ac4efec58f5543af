package io.hocket.collectives;

import io.hocket.HocketException;
import io.hocket.collectives.plan.Collective;
import io.hocket.collectives.plan.Plan;
import io.hocket.collectives.plan.Region;
import io.hocket.collectives.plan.Region.Buffer;
import io.hocket.collectives.plan.Step;
import io.hocket.core.engine.Context;
import io.hocket.core.engine.Engine;
import io.hocket.core.engine.Operation;
import io.hocket.core.engine.Send;
import io.hocket.core.memory.Memory;
import io.hocket.core.memory.Native;
import io.hocket.core.memory.NativeBuffer;
import io.hocket.core.reduce.Folder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Carries out one plan at a time with messages, never waiting, so that blocking and started calls share it.
final class PlanRunner {

    private static final long KEPT_SCRATCH_BYTES = 4 << 20;

    private final Engine engine;
    private final Context context;
    private final Folder folder;
    private final List<Send> sends = new ArrayList<>();
    private final List<FoldingReceive> receives = new ArrayList<>();
    private @Nullable NativeBuffer scratch;
    private List<Step> steps = List.of();
    private int nextStep;
    private int sendsInUse;
    private int receivesInUse;
    private long scratchAddress;
    private int recordBytes;
    private boolean moved;

    PlanRunner(Engine engine, Context context, Folder folder) {
        this.engine = engine;
        this.context = context;
        this.folder = folder;
    }

    void begin(Call call, Plan plan) {
        if (steps != plan.steps()) steps = plan.steps();
        nextStep = 0;
        recordBytes = call.recordBytes();
        if (plan.scratchRecords() == 0) return;
        if (scratch == null) scratch = new NativeBuffer();
        scratchAddress = scratch.ensure(plan.scratchRecords() * recordBytes);
    }

    /// Goes as far as it can, and returns whether the plan is finished.
    boolean advance(Call call) {
        moved = false;
        while (pollRound()) {
            if (nextStep == steps.size()) {
                if (scratch != null) scratch.trim(KEPT_SCRATCH_BYTES);
                return true;
            }
            while (nextStep < steps.size() && issue(call, steps.get(nextStep++))) moved = true;
        }
        return false;
    }

    /// Returns whether the last [#advance] got anywhere.
    boolean hasMoved() {
        return moved;
    }

    /// Returns false at the end of a round.
    private boolean issue(Call call, Step step) {
        if (step instanceof Step.Send(int peer, Region source)) {
            if (sendsInUse == sends.size()) sends.add(new Send(engine));
            sends.get(sendsInUse++)
                    .prepare(
                            context,
                            peer,
                            Tags.PLAN,
                            memory(call, source),
                            at(source),
                            bytes(source),
                            call.type,
                            recordBytes)
                    .start(Send.Mode.STANDARD);
        } else if (step instanceof Step.Receive(int peer, Region target)) {
            prepareReceive(call, peer, target).start();
        } else if (step instanceof Step.ReceiveAndFold(int peer, Region operand, Region target, boolean peerFirst)) {
            FoldingReceive receive = prepareReceive(call, peer, target);
            receive.foldWith(Objects.requireNonNull(call.op), call.type, memory(call, operand), at(operand), peerFirst);
            receive.start();
        } else if (step instanceof Step.Copy(Region source, Region target)) {
            Memory.copy(memory(call, source), at(source), memory(call, target), at(target), bytes(target));
        } else if (step instanceof Step.Fold(Region left, Region right, Region target)) {
            folder.fold(
                    Objects.requireNonNull(call.op),
                    call.type,
                    memory(call, left),
                    at(left),
                    memory(call, right),
                    at(right),
                    memory(call, target),
                    at(target),
                    bytes(target));
        } else {
            return false;
        }
        return true;
    }

    private FoldingReceive prepareReceive(Call call, int peer, Region target) {
        if (receivesInUse == receives.size()) receives.add(new FoldingReceive(engine, folder));
        if (!receives.get(receivesInUse).isReusable()) receives.set(receivesInUse, new FoldingReceive(engine, folder));
        FoldingReceive receive = receives.get(receivesInUse++);
        receive.prepare(context, peer, Tags.PLAN, memory(call, target), at(target), bytes(target), call.type);
        return receive;
    }

    /// Returns whether all of the round's transfers have finished.
    private boolean pollRound() {
        boolean received = poll(receives, receivesInUse);
        if (!poll(sends, sendsInUse) || !received) return false;
        for (int i = 0; i < receivesInUse; i++) receives.get(i).stopFolding();
        receivesInUse = 0;
        sendsInUse = 0;
        return true;
    }

    private boolean poll(List<? extends Operation> transfers, int count) {
        boolean allDone = true;
        for (int i = 0; i < count; i++) {
            Operation transfer = transfers.get(i);
            if (!transfer.isDone()) moved |= engine.poll(transfer);
            HocketException failure = transfer.failure();
            if (failure != null) throw failure;
            allDone &= transfer.isDone();
        }
        return allDone;
    }

    /// Gives up in the middle of a plan. No other plan may follow.
    void abandon(HocketException cause) {
        for (int i = 0; i < receivesInUse; i++) receives.get(i).abandon(cause);
        for (int i = 0; i < sendsInUse; i++) sends.get(i).abandon(cause);
        sends.clear();
        sendsInUse = 0;
        close();
    }

    /// Returns whether no peer can write the spans of an abandoned plan any more.
    boolean drain() {
        for (; receivesInUse > 0; receivesInUse--) {
            FoldingReceive receive = receives.get(receivesInUse - 1);
            if (!receive.isDone()) engine.poll(receive);
            if (!receive.isDone()) return false;
        }
        receives.clear();
        return true;
    }

    void close() {
        if (scratch != null) scratch.trim(0);
    }

    private static Memory memory(Call call, Region region) {
        if (region.buffer() == Buffer.SCRATCH) return Native.MEMORY;
        // A broadcast's one span is OUT to its plan, even at the root, where it is only read.
        boolean input = region.buffer() == Buffer.IN || (call.collective == Collective.BROADCAST && call.out == null);
        return Objects.requireNonNull(input ? call.in : call.out);
    }

    private long at(Region region) {
        return region.offset() * recordBytes + (region.buffer() == Buffer.SCRATCH ? scratchAddress : 0);
    }

    private long bytes(Region region) {
        return region.count() * recordBytes;
    }
}
