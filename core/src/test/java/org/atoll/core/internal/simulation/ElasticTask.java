package org.atoll.core.internal.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.atoll.core.internal.elastic.CallKind;
import org.atoll.core.internal.elastic.ElasticMember;
import org.atoll.core.internal.elastic.Instruction;
import org.atoll.core.internal.elastic.KeptState;
import org.atoll.core.internal.group.Reductions;
import org.atoll.core.internal.membership.AttemptId;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.operators.Op;
import org.atoll.operators.ViewChangedException;

/** A task that runs an {@link ElasticScript} on the real {@link ElasticMember}. */
final class ElasticTask extends GroupTask implements ElasticMember.JobState {
    private final ElasticScript script;
    private final ElasticMember member;
    private final Set<List<Long>> stepsBegun = new HashSet<>();

    private long state;
    private long stepsRun;
    private int call;

    ElasticTask(Simulation simulation, AttemptId id, String evaluator) {
        super(simulation, id, evaluator);
        script = simulation.elasticScript();
        KeptState kept = new KeptState();
        kept.addArray(new byte[simulation.scenario.sizes().valueBytes()]);
        kept.add(out -> out.writeLong(state), in -> restore(in.readLong()));
        member = new ElasticMember(kept, this, script);
    }

    @Override
    void program() throws IOException, InterruptedException {
        tell(new ToDriver.UsesElastic());
        compute();
        group.rejoin();
        try {
            for (; call < script.calls.size(); call++) {
                begin(script.calls.get(call).kind());
                script.checkResult(this, call, state);
                compute();
            }
            begin(CallKind.END);
            while (true) {
                script.returned(this, rank());
                returned();
                await(() -> running);
                member.viewEnded();
                follow();
            }
        } catch (ElasticScript.Ended ended) {
            halt();
            tell(ended.failure);
        }
    }

    private void begin(CallKind kind) throws IOException, InterruptedException {
        state = ElasticScript.mix(state, 0);
        member.begin(kind, "call " + call);
        follow();
    }

    private void follow() throws IOException, InterruptedException {
        while (!(member.instruction() instanceof Instruction.Return)) {
            Instruction instruction = member.instruction();
            simulation.log(() ->
                    id + " in call " + call + ": " + instruction.getClass().getSimpleName());
            try {
                carryOut(instruction);
            } catch (ViewChangedException e) {
                boolean inHandOver = instruction instanceof Instruction.Broadcast;
                if (inHandOver) {
                    simulation.happened.add("loss in a hand-over");
                }
                if (inHandOver && simulation.mutation == Mutation.TORN_HAND_OVER) {
                    member.done();
                } else {
                    member.viewEnded();
                }
                simulation.faultInjector.atViewChange(this);
            }
        }
    }

    private void carryOut(Instruction instruction) throws IOException, InterruptedException {
        if (instruction instanceof Instruction.RunStep step) {
            if (!stepsBegun.add(List.of((long) call, step.step()))) {
                script.stepRepeated(this);
            }
            step(call, step.step());
            return;
        } else if (instruction instanceof Instruction.RepeatStep step) {
            assertThat(step.call()).isIn((long) call, member.repeatableCall());
            script.stepChecked(this, step.call() < call);
            step((int) step.call(), step.step());
            return;
        }
        if (instruction instanceof Instruction.AllGather gather) {
            group.allGather(gather.mine(), gather.all());
        } else if (instruction instanceof Instruction.AllReduce reduce) {
            group.allReduce(reduce.words(), Op.MAX);
        } else if (instruction instanceof Instruction.Barrier) {
            group.allReduce(new long[0], Op.MAX);
        } else if (instruction instanceof Instruction.Broadcast broadcast) {
            process.after(0, simulation.faultInjector::atStep);
            group.broadcast(broadcast.bytes(), broadcast.root());
        } else if (instruction instanceof Instruction.RunAction) {
            script.checkState(this, call, 0, state);
            script.acted(this, call);
            state = ElasticScript.mix(state, 1);
            simulation.faultInjector.atViewChange(this);
            compute();
        } else {
            assertThat(instruction).isInstanceOf(Instruction.Rejoin.class);
            group.rejoin();
        }
        member.done();
    }

    private void step(int ofCall, long step) throws IOException, InterruptedException {
        script.checkState(this, ofCall, step, state);
        state = ElasticScript.mix(state, 1);
        long[] sum = {ElasticScript.terms(state, shards(0), script.hasUnkeptState ? stepsRun++ : 0)};
        simulation.faultInjector.atStep();
        compute();
        group.allReduce(sum, Op.SUM);
        state = ElasticScript.mix(state, sum[0]);
        member.stepDone(1, step + 1 < script.calls.get(ofCall).steps(), Reductions.NONE);
    }

    private void restore(long saved) {
        if (simulation.mutation != Mutation.NO_ROLLBACK || stepsBegun.isEmpty()) {
            state = saved;
        }
    }

    @Override
    public int rank() {
        return group.rank();
    }

    @Override
    public List<String> tasks() {
        return view.tasks();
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
