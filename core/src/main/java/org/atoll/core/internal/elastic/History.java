package org.atoll.core.internal.elastic;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the members remember of the calls that have ended. A program may make calls in a loop, so all of it is bounded.
 *
 * @param starts a digest of the state with which each of the first calls began
 * @param results what the calls left, oldest first. A member that is behind returns from each of those calls with its
 *     own result, since the program may read or change the state before its next call
 * @param lastSteps the last two steps of each of the latest runs, oldest first. Their answers show whether a program
 *     still ends the run there
 */
record History(List<Long> starts, List<Result> results, List<FinishedStep> lastSteps) {
    static final History NONE = new History(List.of(), List.of(), List.of());

    /** The memory for each of three things: whole results, the small items of older results, and last steps. */
    private static final long BUDGET_BYTES = 16 << 20;

    private static final int MIN_WHOLE_RESULTS = 4;
    private static final int MAX_WHOLE_RESULTS = 256;
    private static final int MAX_RESULTS = 4096;

    /** Losses and counters are no larger, and those are what programs mostly read between their calls. */
    private static final int SMALL_ITEM_BYTES = 4096;

    private static final int MAX_STARTS = 64;
    private static final int MIN_LAST_STEPS = 2;
    private static final int MAX_LAST_STEPS = 32;

    /**
     * The state with which some calls in a row ended.
     *
     * @param isWhole false once its large items have been dropped
     */
    record Result(long firstCall, long lastCall, long digest, boolean isWhole, StateCopy state) {
        Result withoutLargeItems() {
            return new Result(firstCall, lastCall, digest, false, state.withoutValuesAbove(SMALL_ITEM_BYTES));
        }
    }

    /** Version 1 has only results, all of them whole. */
    static History readOutline(DataInput in, int version) throws IOException {
        List<Result> results = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            results.add(new Result(
                    in.readLong(),
                    in.readLong(),
                    in.readLong(),
                    version == 1 || in.readBoolean(),
                    StateCopy.readOutline(in)));
        }
        if (version == 1) {
            return new History(List.of(), results, List.of());
        }
        List<FinishedStep> steps = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            steps.add(FinishedStep.readOutline(in, version));
        }
        List<Long> starts = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            starts.add(in.readLong());
        }
        return new History(starts, results, steps);
    }

    void writeOutline(DataOutput out) throws IOException {
        out.writeInt(results.size());
        for (Result result : results) {
            out.writeLong(result.firstCall);
            out.writeLong(result.lastCall);
            out.writeLong(result.digest);
            out.writeBoolean(result.isWhole);
            result.state.writeOutline(out);
        }
        out.writeInt(lastSteps.size());
        for (FinishedStep step : lastSteps) {
            step.writeOutline(out);
        }
        out.writeInt(starts.size());
        for (long start : starts) {
            out.writeLong(start);
        }
    }

    Stream<StateCopy> copies() {
        return Stream.concat(
                results.stream().map(Result::state), lastSteps.stream().map(FinishedStep::before));
    }

    long digest() {
        long digest = lastSteps.size();
        for (Result result : results) {
            digest = (digest * 31 + result.lastCall) * 31 + result.digest;
        }
        return digest;
    }

    /** Returns the history once a call has begun with a state. */
    History beginning(long call, StateCopy state) {
        if (call != starts.size() || call == MAX_STARTS) {
            return this;
        }
        return new History(
                Stream.concat(starts.stream(), Stream.of(state.digest())).toList(), results, lastSteps);
    }

    /** Returns the digest of the state with which a call began, if a member that skips to it can come to the same. */
    Optional<Long> startOf(long call) {
        boolean knowsAllBefore = results.isEmpty() || (results.get(0).firstCall == 0 && results.get(0).isWhole);
        return call < starts.size() && (call == 0 || knowsAllBefore)
                ? Optional.of(starts.get((int) call))
                : Optional.empty();
    }

    /** Returns the history once a call has ended with a state, after those steps. */
    History after(long call, StateCopy end, List<FinishedStep> steps) {
        List<Result> next = new ArrayList<>(results);
        long digest = end.digest();
        boolean unchanged = !next.isEmpty() && next.get(next.size() - 1).digest == digest;
        long firstCall = unchanged ? next.remove(next.size() - 1).firstCall : call;
        next.add(new Result(firstCall, call, digest, true, end));

        List<StateCopy> whole =
                next.stream().filter(Result::isWhole).map(Result::state).toList();
        int firstWhole = next.size() - whole.size() + firstThatFits(whole, MIN_WHOLE_RESULTS, MAX_WHOLE_RESULTS);
        List<FinishedStep> nextSteps = Stream.concat(lastSteps.stream(), steps.stream())
                .filter(step -> step.call() >= next.get(firstWhole).firstCall)
                .toList();
        return new History(starts, trimmed(next, firstWhole), trimmed(nextSteps));
    }

    /** Returns the history as it was when a call began. */
    History before(long call) {
        List<Result> earlier = results.stream()
                .filter(result -> result.firstCall < call)
                .map(it -> new Result(it.firstCall, Math.min(it.lastCall, call - 1), it.digest, it.isWhole, it.state))
                .toList();
        return new History(
                starts.stream().limit(call + 1).toList(),
                earlier,
                lastSteps.stream().filter(step -> step.call() < call).toList());
    }

    /** Returns the history with only its latest few steps. */
    History withLastSteps(int count) {
        return new History(
                starts,
                results,
                lastSteps.stream().skip(Math.max(0, lastSteps.size() - count)).toList());
    }

    List<FinishedStep> lastStepsOf(long call) {
        return lastSteps.stream().filter(step -> step.call() == call).toList();
    }

    /**
     * Returns the state that a call left. What is no longer known of it is taken from the oldest result that has it.
     */
    StateCopy resultOf(long call, StateCopy latest) {
        StateCopy oldestWhole = results.stream()
                .filter(Result::isWhole)
                .findFirst()
                .map(Result::state)
                .orElse(latest);
        return results.stream()
                .filter(result -> result.lastCall >= call)
                .findFirst()
                .map(result -> result.state.filledFrom(oldestWhole))
                .orElse(latest);
    }

    private static List<Result> trimmed(List<Result> results, int firstWhole) {
        List<Result> older = results.subList(0, firstWhole).stream()
                .map(result -> result.isWhole ? result.withoutLargeItems() : result)
                .toList();
        int first = firstThatFits(older.stream().map(Result::state).toList(), 0, MAX_RESULTS - MAX_WHOLE_RESULTS);
        return Stream.concat(older.stream().skip(first), results.stream().skip(firstWhole))
                .toList();
    }

    private static List<FinishedStep> trimmed(List<FinishedStep> steps) {
        List<StateCopy> copies = steps.stream().map(FinishedStep::before).toList();
        return steps.stream()
                .skip(firstThatFits(copies, MIN_LAST_STEPS, MAX_LAST_STEPS))
                .toList();
    }

    /** Returns where the copies begin that are kept: the latest few that take memory, and more within the budget. */
    private static int firstThatFits(List<StateCopy> copies, int least, int most) {
        int first = copies.size();
        long bytes = 0;
        for (int counted = 0; first > 0 && copies.size() - first < most; first--) {
            long more = copies.get(first - 1).byteCount();
            bytes += more;
            if (more > 0 && ++counted > least && bytes > BUDGET_BYTES) {
                break;
            }
        }
        return first;
    }
}
