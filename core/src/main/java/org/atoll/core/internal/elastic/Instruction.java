package org.atoll.core.internal.elastic;

/** What an {@link ElasticMember} needs done next. */
public sealed interface Instruction {
    /** Move to the next view. */
    record Rejoin() implements Instruction {}

    /** Wait a while for a newcomer. Report the end of the view if one comes, and the end of this instruction if not. */
    record AwaitNewcomer() implements Instruction {}

    /** Fill {@code all} with every member's words. */
    record AllGather(long[] mine, long[] all) implements Instruction {}

    /** Keep the largest of each word. */
    record AllReduce(long[] words) implements Instruction {}

    /** Wait until every member has come this far. */
    record Barrier() implements Instruction {}

    /** Copy the root's bytes to all. */
    record Broadcast(byte[] bytes, int root) implements Instruction {}

    /**
     * Run a step of the program, or a batch of them from this one on.
     *
     * @param isBatch whether the members have agreed on a batch, as they always have in a program with partitions
     */
    record RunStep(long step, boolean isBatch) implements Instruction {}

    /** Run steps that have been finished before, with the code of this call or of an earlier one. */
    record RepeatStep(long call, long step, long count) implements Instruction {}

    /** Agree with the others on the output of the step that has just run, and save it. */
    record SaveOutput() implements Instruction {}

    /** Run the action of {@code once}. */
    record RunAction() implements Instruction {}

    /** The call is over. */
    record Return() implements Instruction {}
}
