package org.atoll.core.internal.elastic;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import org.atoll.core.internal.group.Reductions;
import org.atoll.core.internal.group.Reductions.Rounding;
import org.atoll.core.internal.view.TaskIds;
import org.atoll.operators.GroupException;
import org.jspecify.annotations.Nullable;

/**
 * One member's part in {@code atoll run --verify}. In the calm job, rank 0 writes a {@link CalmRecord}. In the
 * disturbed one, each call gets a {@link Disturbance}, and rank 0 fails the job where it departs from that record.
 */
public final class Verification implements ProgramObserver {
    /** Each disturbance starts a process, so a program with more calls has this many of them disturbed. */
    public static final int MAX_DISTURBED_CALLS = 32;

    private static final int MAX_LINES = 10_000;
    private static final int MAX_QUOTED_CHARS = 200;

    /** What a job that is being verified tells each of its tasks. */
    public record Plan(String folder, boolean disturbed) {}

    /** The member that is verified. */
    interface Member extends ElasticMember.JobState {
        /** Tells the driver that this member is lost, at no cost in attempts, and returns what ends its program. */
        RuntimeException die();
    }

    private final KeptState kept;
    private final Member member;
    private final CalmRecord record;
    private final @Nullable Disturbance disturbance;
    private final long calmCalls;

    private long call;
    private CallKind kind = CallKind.END;
    private String line = "";

    /** The lines of the action that runs, if one does. Any of its threads may print. */
    private volatile @Nullable Queue<String> printed;

    /** How the present call ended in the calm job, once that has been read. */
    private CalmRecord.@Nullable End calmEnd;

    Verification(Plan plan, KeptState kept, Member member) throws IOException, InterruptedException {
        this.kept = kept;
        this.member = member;
        Path folder = Path.of(plan.folder);
        record = new CalmRecord(folder);
        calmCalls = record.calls();
        disturbance = plan.disturbed ? new Disturbance(folder, member) : null;
        if (disturbance != null) {
            disturbance.awaitTurn();
        }
    }

    /**
     * Takes a line that the program has printed for the user. Only those of {@code once} are the same on any members.
     */
    public void printed(String text) {
        Queue<String> lines = printed;
        if (lines != null) {
            lines.offer(text);
        }
    }

    /**
     * Returns this member's shards. They depend on the members alone, and not on the way by which those came together.
     */
    public List<Integer> share(int shardCount) {
        List<String> slaves = member.tasks().stream()
                .filter(task -> !task.equals(TaskIds.MASTER))
                .toList();
        int place = slaves.indexOf(member.tasks().get(member.rank()));
        return IntStream.range(0, shardCount)
                .filter(shard -> shard % slaves.size() == place)
                .boxed()
                .toList();
    }

    /** Takes the result of the program, which has ended. */
    public void returned(byte @Nullable [] result) throws IOException {
        observe(0, true, result == null ? "" : new String(result, StandardCharsets.UTF_8));
    }

    @Override
    public boolean isVerifying() {
        return true;
    }

    @Override
    public void callBegins(long number, CallKind begun, String atLine) {
        call = number;
        kind = begun;
        line = atLine;
        calmEnd = null;
    }

    @Override
    public boolean stepRan(long step, boolean more, Reductions reduced) throws IOException, InterruptedException {
        if (disturbance != null && disturbance.isShortOfOne(call)) {
            compareOnlyStep(reduced);
        } else {
            observe(step, !more, "");
        }
        if (disturbance == null || !isDisturbed() || step != calmEnd().steps() / 2) {
            return false;
        }
        // After the step's work, so that the survivors have done all of it too when they have to take it back.
        disturbance.loseMember(call);
        return disturbance.awaitReplacement(call);
    }

    @Override
    public boolean rejoined() throws IOException, InterruptedException {
        return disturbance != null && kind == CallKind.ONCE && disturbance.awaitReplacement(call);
    }

    @Override
    public void actionBegins() throws IOException {
        if (disturbance != null && isDisturbed()) {
            disturbance.loseMember(call);
        }
        printed = new LinkedBlockingQueue<>(MAX_LINES);
    }

    @Override
    public void actionEnds() throws IOException {
        String text = String.join("\n", Objects.requireNonNull(printed));
        printed = null;
        observe(0, true, text);
    }

    /** Picks calls that are evenly spaced, among them the first and the last two. */
    private boolean isDisturbed() {
        long spacing = (calmCalls + MAX_DISTURBED_CALLS - 3) / (MAX_DISTURBED_CALLS - 2);
        return call < calmCalls && (calmCalls <= MAX_DISTURBED_CALLS || call % spacing == 0 || call >= calmCalls - 2);
    }

    private void observe(long step, boolean isLast, String text) throws IOException {
        if (member.rank() != 0) {
            return;
        }
        Position position = new Position(call, step);
        // What a program does to its state after its last call is its own affair.
        StateCopy state = kind == CallKind.END ? StateCopy.EMPTY : kept.copy(null);
        if (disturbance == null) {
            record.writeStep(position, state.digestOfEachItem());
            if (isLast) {
                boolean isOnlyStep = kind == CallKind.RUN && step == 0;
                record.writeEnd(call, new CalmRecord.End(step + 1, text, isOnlyStep ? state : StateCopy.EMPTY));
            }
        } else if (member.isDeterministic()) {
            failIf(step, difference(position, isLast, state, text));
        }
    }

    /** With the calm job's members and shards, even sums that depend on those have the same bits. */
    private Optional<String> difference(Position position, boolean isLast, StateCopy state, String text)
            throws IOException {
        CalmRecord.End calm = calmEnd();
        long[] digests = state.digestOfEachItem();
        int item = Arrays.mismatch(digests, record.readStep(position, digests.length));
        if (item >= 0) {
            return Optional.of(kept.item(item).describe() + " differs");
        } else if (isLast != (position.step() + 1 == calm.steps())) {
            return Optional.of("the calm run had " + calm.steps() + " steps");
        }
        return textDifference(calm.text(), text);
    }

    /** In a longer run, the smaller group has had to pass the check of its recovery instead. */
    private void compareOnlyStep(Reductions reduced) throws IOException {
        StateCopy calm = calmEnd().state();
        if (member.rank() == 0 && member.isDeterministic()) {
            StateComparison comparison = new StateComparison(kept, calm.withoutValuesAbove(0), calm);
            failIf(0, comparison.difference(reduced.rounding().or(Rounding.DOUBLE)));
        }
    }

    private void failIf(long step, Optional<String> difference) {
        if (difference.isPresent()) {
            throw parting(step, difference.get());
        }
    }

    private static Optional<String> textDifference(String calm, String disturbed) {
        List<String> first = calm.lines().toList();
        List<String> second = disturbed.lines().toList();
        int at = Arrays.mismatch(first.toArray(), second.toArray());
        return at < 0
                ? Optional.empty()
                : Optional.of("the calm job gave " + quote(first, at) + ", and the disturbed one " + quote(second, at));
    }

    private static String quote(List<String> lines, int index) {
        String text = index < lines.size() ? lines.get(index) : "";
        return text.isEmpty() ? "nothing" : '"' + text.substring(0, Math.min(text.length(), MAX_QUOTED_CHARS)) + '"';
    }

    private CalmRecord.End calmEnd() throws IOException {
        if (calmEnd == null) {
            calmEnd = record.readEnd(call).orElseThrow(() -> parting(0, "the calm job had returned by then"));
        }
        return calmEnd;
    }

    private GroupException parting(long step, String difference) {
        String place = switch (kind) {
            case RUN -> "at step " + step + " of the run at " + line;
            case ONCE -> "in the call of once at " + line;
            case END -> "in what rank 0 returns";
        };
        return new GroupException(
                "The two jobs part " + place + ": " + difference + ". " + RecoveryCheck.LIKELY_CAUSES);
    }
}
