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
import org.atoll.core.internal.group.Reductions;
import org.atoll.core.internal.group.Reductions.Rounding;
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
    interface Member extends ElasticMember.Host {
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
    private Rounding rounding = Rounding.NONE;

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

    /** Takes the result of the program, which has ended. */
    public void returned(byte @Nullable [] result) throws IOException {
        observe(0, true, result == null ? "" : new String(result, StandardCharsets.UTF_8));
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
        rounding = rounding.or(reduced.rounding());
        observe(step, !more, "");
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
                StateCopy needed = rounding == Rounding.NONE ? StateCopy.EMPTY : state;
                record.writeEnd(call, new CalmRecord.End(step + 1, rounding, text, needed));
            }
        } else if (member.isDeterministic()) {
            Optional<String> difference = difference(position, isLast, state, text);
            if (difference.isPresent()) {
                throw parting(step, difference.get());
            }
        }
    }

    private Optional<String> difference(Position position, boolean isLast, StateCopy state, String text)
            throws IOException {
        CalmRecord.End calm = calmEnd();
        long[] digests = state.digestOfEachItem();
        int item = Arrays.mismatch(digests, record.readStep(position, digests.length));
        boolean endsAlike = isLast == (position.step() + 1 == calm.steps());
        if (calm.rounding() == Rounding.NONE) {
            if (item >= 0) {
                return Optional.of(kept.item(item).describe() + " differs (if only in its last digits, give Sums a term"
                        + " for each row, and no subtotals)");
            }
            return endsAlike
                    ? textDifference(calm.text(), text)
                    : Optional.of("the calm run had " + calm.steps() + " steps");
        }
        if (!isLast) {
            return Optional.empty();
        } else if (item < 0 && (kind != CallKind.END || hasCalmBits())) {
            return textDifference(calm.text(), text);
        }
        return new StateComparison(kept, calm.state(), calm.state())
                .difference(calm.rounding(), Tolerance::afterManySteps)
                .map(words -> words + ", by more than rounding explains");
    }

    /** Returns whether the state is, bit for bit, that with which the calm job's last call ended. */
    private boolean hasCalmBits() throws IOException {
        Optional<CalmRecord.End> last = record.readEnd(call - 1);
        return last.isPresent() && last.get().state().hasValuesOf(kept.copy(null));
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
