package org.atoll.core.internal.elastic;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Iterator;
import org.atoll.core.internal.group.Reductions;
import org.jspecify.annotations.Nullable;

/** The instruction that a member's host is to carry out, and what follows once it has. */
final class Instructions {
    interface Continuation {
        void run() throws IOException, InterruptedException;
    }

    interface AfterStep {
        void run(boolean more, Reductions reduced) throws IOException, InterruptedException;
    }

    interface AfterAnswer {
        void run(boolean anyMore) throws IOException, InterruptedException;
    }

    interface Receiver {
        void accept(byte[] bytes) throws IOException, InterruptedException;
    }

    private Instruction current = new Instruction.Return();
    private AfterStep next = (more, reduced) -> {};
    private long stepsRun;

    Instruction current() {
        return current;
    }

    void done() throws IOException, InterruptedException {
        next.run(false, Reductions.NONE);
    }

    /** Returns how many steps of the program the latest instruction to run any has run. */
    long stepsRun() {
        return stepsRun;
    }

    void stepDone(long steps, boolean more, Reductions reduced) throws IOException, InterruptedException {
        stepsRun = steps;
        next.run(more, reduced);
    }

    void await(Instruction needed, Continuation then) {
        awaitStep(needed, (more, reduced) -> then.run());
    }

    void awaitStep(Instruction step, AfterStep then) {
        current = step;
        next = then;
    }

    void repeat(FinishedStep step, AfterStep then) {
        awaitStep(
                new Instruction.RepeatStep(
                        step.position().call(), step.position().step(), step.steps()),
                then);
    }

    /** Passes a repeated step. A member that has seen a difference does not vote, so no other goes on. */
    void voteOnRepeat(boolean more, AfterAnswer then) {
        long[] anyMore = {more ? 1 : 0};
        await(new Instruction.AllReduce(anyMore), () -> then.run(anyMore[0] != 0));
    }

    void awaitAll(Continuation then) {
        await(new Instruction.Barrier(), then);
    }

    /** Broadcasts bytes whose number only the root knows. The other members give null. */
    void broadcast(byte @Nullable [] bytes, int root, Receiver then) {
        ByteBuffer length = ByteBuffer.allocate(Integer.BYTES).putInt(0, bytes == null ? 0 : bytes.length);
        await(new Instruction.Broadcast(length.array(), root), () -> {
            byte[] all = bytes != null ? bytes : new byte[length.getInt(0)];
            await(new Instruction.Broadcast(all, root), () -> then.accept(all));
        });
    }

    void broadcastEach(Iterator<byte[]> arrays, int root, Continuation then) throws IOException, InterruptedException {
        if (arrays.hasNext()) {
            await(new Instruction.Broadcast(arrays.next(), root), () -> broadcastEach(arrays, root, then));
        } else {
            then.run();
        }
    }

    void returnToProgram() {
        await(new Instruction.Return(), () -> {});
    }
}
