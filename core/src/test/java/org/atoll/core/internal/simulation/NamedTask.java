package org.atoll.core.internal.simulation;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.atoll.core.internal.collective.Envelope;
import org.atoll.core.internal.collective.Traffic;
import org.atoll.core.internal.healing.ArrayPool;
import org.atoll.core.internal.healing.HealingMember;
import org.atoll.core.internal.membership.AttemptId;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.core.internal.protocol.ToTask;
import org.atoll.core.internal.spec.OperatorSpec;
import org.atoll.core.internal.transport.Notice;
import org.atoll.core.internal.view.Progress;
import org.atoll.core.internal.view.View;
import org.jspecify.annotations.Nullable;

/** A task on named operators: the real {@link HealingMember}, hosted as a {@code HealingGroup} does it. */
final class NamedTask extends SimulatedTask {
    /** By the operation's number. */
    final Map<Integer, Integer> messagesSent = new HashMap<>();

    /** Takes arrays of any length, so that one that leaves the log too early is soon overwritten. */
    final ArrayPool pool = new ArrayPool(0);

    long payloadBytesSent;
    int noticesPosted;
    boolean retired;

    /** The newest view. A task that was paused skips those before it. */
    View view = View.empty(Scenario.GROUP);

    @Nullable
    HealingMember member;

    private final Program program;
    private int installedView;

    /** This task had finished the operations below this number when it installed its view. */
    private long replayedBelow;

    NamedTask(Simulation simulation, AttemptId id, String evaluator) {
        super(simulation, id, evaluator);
        program = new Program(simulation, this);
    }

    @Override
    void handle(ToTask message) {
        if (message instanceof ToTask.Start && simulation.scenario.use() == Scenario.Use.NAMED_WITH_RANK) {
            tell(new ToDriver.Rejoin(0));
        } else if (message instanceof ToTask.Start
                || (message instanceof ToTask.ViewDelta delta && delta.group().equals(View.STRICT_GROUP))) {
            program.start();
        } else if (message instanceof ToTask.Updated) {
            program.updated();
        } else if (message instanceof ToTask.ViewDelta delta) {
            view = delta.applyTo(view);
        }
    }

    @Override
    boolean advance() {
        if (!isInNewestView()) {
            install();
        }
        boolean moved = member != null && member.advance();
        if (member != null && !retired) {
            simulation.invariants.advanced(this);
        }
        return program.advance() || moved;
    }

    @Override
    boolean halt() {
        return program.halt();
    }

    @Override
    List<Progress> progress() {
        return member == null
                ? List.of()
                : List.of(new Progress(Scenario.GROUP, installedView, member.sequence(), program.waiting(), 0, 0, 0));
    }

    @Override
    long envelopeWord(MessageStream.Key stream, int operation, int index, long word) {
        boolean resultGoesUp = index == 2 && Envelope.high(word) != 0 && stream.toRank() < stream.fromRank();
        if (resultGoesUp) {
            simulation.happened.add("result sent up");
        }
        return switch (simulation.mutation) {
            case RECOMPUTE -> resultGoesUp ? Envelope.pack(0, (int) word) : word;
            // A message of an operation long past is discarded.
            case NO_REPLAY -> index == 0 && operation < replayedBelow ? Envelope.pack(-1, (int) word) : word;
            case REPEAT ->
                index == 0 && operation < replayedBelow && isBroadcastTwice(operation)
                        ? Envelope.pack(operation + 1, (int) word)
                        : word;
            default -> word;
        };
    }

    @Override
    void sent(MessageStream.Key stream, int operation, long payloadBytes) {
        super.sent(stream, operation, payloadBytes);
        messagesSent.merge(operation, 1, Integer::sum);
        payloadBytesSent += payloadBytes;
    }

    @Override
    Notice posted(Notice notice) {
        simulation.log(() -> id + " posts " + notice + " in view " + installedView);
        noticesPosted++;
        if (notice.recall() > 0) {
            simulation.happened.add("recall");
        }
        boolean early = simulation.mutation == Mutation.EARLY_TRIM
                && notice.sequence() > 0
                && notice.sequence() < Long.MAX_VALUE;
        return early ? new Notice(notice.sequence() + 1, notice.lowWatermark(), notice.recall()) : notice;
    }

    boolean isInNewestView() {
        return installedView == view.number();
    }

    void ready() {
        tell(new ToDriver.Ready(Scenario.GROUP));
    }

    private void install() {
        installedView = view.number();
        simulation.log(() -> id + " installs " + view);
        if (member == null) {
            Scenario scenario = simulation.scenario;
            member = new HealingMember(
                    new HealingMember.GroupConfig(
                            id.task(),
                            scenario.group().topology(),
                            simulation.operators,
                            scenario.logLimit(),
                            scenario.sizes().chunkBytes()),
                    new HealingMember.Resources(this::channel, this::runUserCode, pool, new Traffic()),
                    view);
            if (member.sequence() > 0) {
                simulation.happened.add("join");
            }
        } else {
            noteMidMessage("view");
            replayedBelow = member.sequence();
            member.install(view);
            simulation.faultInjector.atViewChange(this);
        }
    }

    /** A reduce function takes its time, during which anything may happen. */
    private void runUserCode(Runnable work) {
        process.after(simulation.random.nextInt(20) == 0 ? simulation.random.nextInt(50) : 0, work);
    }

    private boolean isBroadcastTwice(int operation) {
        List<Scenario.Step> script = simulation.scenario.script();
        return operation + 1 < script.size()
                && script.get(operation).operator().kind() == OperatorSpec.Kind.BROADCAST
                && script.get(operation + 1).index() == script.get(operation).index();
    }
}
