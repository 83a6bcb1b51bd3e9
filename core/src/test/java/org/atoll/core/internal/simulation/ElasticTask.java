package org.atoll.core.internal.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.atoll.core.internal.collective.AllGather;
import org.atoll.core.internal.collective.AllReduce;
import org.atoll.core.internal.collective.Broadcast;
import org.atoll.core.internal.collective.Schedule;
import org.atoll.core.internal.elastic.CallKind;
import org.atoll.core.internal.elastic.ElasticMember;
import org.atoll.core.internal.elastic.Instruction;
import org.atoll.core.internal.elastic.KeptState;
import org.atoll.core.internal.group.Reductions;
import org.atoll.core.internal.membership.AttemptId;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.core.internal.protocol.ToTask;
import org.atoll.core.internal.view.Progress;
import org.atoll.core.internal.view.View;
import org.atoll.operators.Op;
import org.atoll.operators.Slice;
import org.jspecify.annotations.Nullable;

/** A task that runs an {@link ElasticScript} on the real {@link ElasticMember}. */
final class ElasticTask extends SimulatedTask implements ElasticMember.JobState {
    private interface Work {
        void run() throws IOException, InterruptedException;
    }

    private final ElasticScript script;
    private final SimulatedGroup group = new SimulatedGroup(this);
    private final ElasticMember member;
    private final Set<List<Long>> stepsBegun = new HashSet<>();

    private long state;
    private long stepsRun;
    private int call = -1;
    private boolean running;
    private boolean terminating;

    /** What follows the next view, or the end of the collective under way. */
    private @Nullable Work afterView;

    private @Nullable Work afterCollective;

    ElasticTask(Simulation simulation, AttemptId id, String evaluator) {
        super(simulation, id, evaluator);
        script = simulation.elasticScript();
        KeptState kept = new KeptState();
        kept.add(new byte[simulation.scenario.sizes().valueBytes()]);
        kept.add(out -> out.writeLong(state), in -> restore(in.readLong()));
        member = new ElasticMember(kept, this, script);
    }

    void terminate() {
        if (running) {
            simulation.happened.add("termination");
            tell(new ToDriver.Terminating());
            terminating = true;
        }
    }

    @Override
    void handle(ToTask message) {
        if (message instanceof ToTask.Start) {
            running = true;
            tell(new ToDriver.UsesElastic());
            later(() -> rejoin(this::beginNextCall));
        } else if (message instanceof ToTask.ViewDelta delta && delta.group().equals(View.STRICT_GROUP) && running) {
            group.open(delta);
            changesExist = false;
            perform(afterView);
        } else if (message instanceof ToTask.ViewEnded end) {
            group.ended(end);
        } else if (message instanceof ToTask.Recall) {
            simulation.happened.add("recall after return");
            running = true;
            member.viewEnded();
            perform(this::follow);
        }
    }

    @Override
    boolean advance() {
        Work then = afterCollective;
        if (!running || then == null) {
            return false;
        } else if (!group.hasEnded()) {
            return group.advance(() -> {
                afterCollective = null;
                perform(then);
            });
        }
        afterCollective = null;
        boolean inHandOver = member.instruction() instanceof Instruction.Broadcast;
        if (inHandOver) {
            simulation.happened.add("loss in a hand-over");
        }
        if (inHandOver && simulation.mutation == Mutation.TORN_HAND_OVER) {
            perform(then);
        } else {
            member.viewEnded();
            perform(this::follow);
        }
        simulation.faultInjector.atViewChange(this);
        return true;
    }

    private void beginNextCall() throws IOException, InterruptedException {
        call++;
        state = ElasticScript.mix(state, 0);
        member.begin(call < script.calls.size() ? script.calls.get(call).kind() : CallKind.END, "call " + call);
        follow();
    }

    private void follow() {
        Instruction instruction = member.instruction();
        simulation.log(() -> id + " in call " + call + ": " + instruction);
        Work done = () -> {
            member.done();
            follow();
        };
        if (instruction instanceof Instruction.Rejoin) {
            rejoin(done);
        } else if (instruction instanceof Instruction.AllGather gather) {
            Slice<long[]> all = Slice.of(gather.all());
            collective(all, AllGather.schedule(group.participants, Slice.of(gather.mine()), all), done);
        } else if (instruction instanceof Instruction.AllReduce reduce) {
            allReduce(reduce.words(), Op.MAX, done);
        } else if (instruction instanceof Instruction.Broadcast broadcast) {
            Slice<byte[]> bytes = Slice.of(broadcast.bytes());
            collective(bytes, Broadcast.schedule(group.participants, bytes, broadcast.root()), done);
            simulation.faultInjector.atStep();
        } else if (instruction instanceof Instruction.RunStep step) {
            if (!stepsBegun.add(List.of((long) call, step.step()))) {
                script.stepRepeated(this);
            }
            step(call, step.step());
        } else if (instruction instanceof Instruction.RepeatStep step) {
            assertThat(step.call()).isIn((long) call, member.repeatableCall());
            script.stepChecked(this, step.call() < call);
            step((int) step.call(), step.step());
        } else if (instruction instanceof Instruction.RunAction) {
            script.checkState(this, call, 0, state);
            script.acted(this, call);
            state = ElasticScript.mix(state, 1);
            later(done);
            simulation.faultInjector.atViewChange(this);
        } else if (call < script.calls.size()) {
            script.checkResult(this, call, state);
            later(this::beginNextCall);
        } else {
            running = false;
            script.returned(this, rank());
            tell(new ToDriver.Returned(null, report()));
            simulation.faultInjector.atReturn(this);
        }
    }

    private void step(int ofCall, long step) {
        script.checkState(this, ofCall, step, state);
        state = ElasticScript.mix(state, 1);
        long[] sum = {ElasticScript.terms(state, shards(0), script.hasUnkeptState ? stepsRun++ : 0)};
        later(() -> allReduce(sum, Op.SUM, () -> {
            state = ElasticScript.mix(state, sum[0]);
            member.stepDone(step + 1 < script.calls.get(ofCall).steps(), Reductions.NONE);
            follow();
        }));
        simulation.faultInjector.atStep();
    }

    private void restore(long saved) {
        if (simulation.mutation != Mutation.NO_ROLLBACK || stepsBegun.isEmpty()) {
            state = saved;
        }
    }

    private void allReduce(long[] values, Op op, Work then) {
        Slice<long[]> all = Slice.of(values);
        collective(all, AllReduce.schedule(group.participants, all, op), then);
    }

    private <A> void collective(Slice<A> values, Schedule<A> schedule, Work then) {
        group.start(values, schedule);
        afterCollective = then;
    }

    private void rejoin(Work then) {
        afterView = then;
        group.rejoin();
    }

    private void later(Work work) {
        afterComputing(() -> {
            if (running) {
                perform(work);
            }
        });
    }

    private void perform(Work work) {
        try {
            work.run();
        } catch (ElasticScript.Ended ended) {
            running = false;
            tell(ended.failure);
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    boolean halt() {
        boolean was = running;
        running = false;
        return was;
    }

    @Override
    List<Progress> progress() {
        return group.progress();
    }

    @Override
    public int rank() {
        return group.participants.rank();
    }

    @Override
    public List<String> tasks() {
        return group.view.tasks();
    }

    @Override
    public boolean isChangePending() {
        return changesExist;
    }

    @Override
    public boolean isTerminating() {
        return terminating;
    }

    @Override
    public boolean isDeterministic() {
        // The mutations of the recovery itself have to show without the check, which would only hide them.
        return simulation.mutation == Mutation.NONE;
    }

    @Override
    public RuntimeException startAgain(String reason, boolean isMistake) {
        script.startsAgain(this, reason, isMistake);
        tell(new ToDriver.StartAgain(ToDriver.StartAgain.Cause.ofRecovery(isMistake), reason));
        return new ElasticScript.Ended(ToDriver.Fault.FATAL, reason);
    }
}
