package org.atoll.core.internal.elastic;

import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.atoll.core.internal.partitions.CopyId;
import org.atoll.operators.GroupException;
import org.jspecify.annotations.Nullable;

/**
 * All that a member needs to go on from a position, and to check that it may. It travels, and is saved, as an outline
 * followed by the contents.
 *
 * @param previous the step of this call that led here; null if there is none, or the program's steps are not checked
 */
public record RecoveryPoint(
        Position position,
        CallKind kind,
        StateCopy state,
        @Nullable FinishedStep previous,
        History history) {
    /** The version of a checkpoint's state. */
    private static final int VERSION = 3;

    /** Reads what {@link #write} wrote, in this release or an earlier one. */
    public static RecoveryPoint read(DataInput in) throws IOException {
        int version = in.readInt();
        if (version < 1 || version > VERSION) {
            throw new GroupException("The checkpoint holds Elastic's state in version " + version + ", and this Atoll"
                    + " reads versions 1 to " + VERSION + ". Use the Atoll that wrote it, or another folder");
        }
        RecoveryPoint point = readOutline(in, version);
        for (byte[] bytes : point.contents()) {
            in.readFully(bytes);
        }
        return point;
    }

    public void write(DataOutput out) throws IOException {
        out.writeInt(VERSION);
        out.write(outline());
        for (byte[] bytes : contents()) {
            out.write(bytes);
        }
    }

    public long step() {
        return position.step();
    }

    /** Returns how many calls of {@code run} and {@code once} have ended. */
    public long callsEnded() {
        return position.call();
    }

    static RecoveryPoint readOutline(DataInput in) throws IOException {
        return readOutline(in, VERSION);
    }

    private static RecoveryPoint readOutline(DataInput in, int version) throws IOException {
        Position position = Position.read(in);
        CallKind kind = CallKind.of(in.readInt());
        StateCopy state = StateCopy.readOutline(in);
        FinishedStep previous = version > 1 && in.readBoolean() ? FinishedStep.readOutline(in, version) : null;
        return new RecoveryPoint(position, kind, state, previous, History.readOutline(in, version));
    }

    byte[] outline() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        position.write(out);
        out.writeInt(kind.code());
        state.writeOutline(out);
        out.writeBoolean(previous != null);
        if (previous != null) {
            previous.writeOutline(out);
        }
        history.writeOutline(out);
        return bytes.toByteArray();
    }

    List<byte[]> contents() {
        return copies().flatMap(copy -> copy.parts().stream())
                .map(StateCopy.Part::bytes)
                .filter(bytes -> bytes.length > 0)
                .toList();
    }

    long contentBytes() {
        return copies().mapToLong(StateCopy::byteCount).sum()
                + partitionCopies().stream().mapToLong(CopyId::bytes).sum();
    }

    /** Returns the copies of partitions that it takes to go on from here, and to repeat any step that it remembers. */
    List<CopyId> partitionCopies() {
        // A program never keeps less than it did, so its history has none either.
        if (!state.hasPartitions()) {
            return List.of();
        }
        Stream<StateCopy> ofHistory =
                history.lastSteps().stream().flatMap(step -> Stream.of(step.before(), after(step)));
        return Stream.concat(ownCopies(), ofHistory)
                .flatMap(StateCopy::partitionCopies)
                .distinct()
                .toList();
    }

    /** Is equal for two points of one call if their contents are. */
    long digest() {
        return (state.digest() * 31 + history.digest()) * 31 + (previous == null ? 0 : position.step());
    }

    RecoveryPoint at(Position next, StateCopy copy, @Nullable FinishedStep finished) {
        return new RecoveryPoint(next, kind, copy, finished, history);
    }

    /** Returns the point after a step. Each remembered step holds on to copies of partitions, so this one must do. */
    RecoveryPoint following(FinishedStep step, StateCopy copy, boolean isChecked) {
        History remembered = copy.hasPartitions() ? history.withLastSteps(0) : history;
        return new RecoveryPoint(step.end(), kind, copy, isChecked ? step : null, remembered);
    }

    /** Returns the point once this call has ended with a state. */
    RecoveryPoint ended(StateCopy end, @Nullable FinishedStep last) {
        List<FinishedStep> steps = new ArrayList<>();
        if (last != null) {
            if (previous != null) {
                steps.add(previous.compacted(state));
            }
            steps.add(last.compacted(end));
        }
        History next = history.after(position.call(), end, steps);
        return new RecoveryPoint(
                position, kind, StateCopy.EMPTY, null, end.hasPartitions() ? next.withLastSteps(2) : next);
    }

    /** Returns the point from which the last step of an earlier run began. */
    RecoveryPoint rewoundTo(FinishedStep last) {
        return new RecoveryPoint(
                last.position(), CallKind.RUN, last.start(after(last)), null, history.before(last.call()));
    }

    StateCopy resultOf(long call) {
        return history.resultOf(call, state);
    }

    /** Returns the state that one of the history's steps left. */
    StateCopy after(FinishedStep step) {
        StateCopy result = resultOf(step.call());
        return history.lastStepsOf(step.call()).stream()
                .filter(next -> next.position().equals(step.end()))
                .findFirst()
                .map(next -> next.start(result))
                .orElse(result);
    }

    /** Returns the latest step that can be checked among those of the runs that have ended, up to that call. */
    Optional<FinishedStep> lastCheckableStep(long call) {
        List<FinishedStep> steps = history.lastSteps();
        for (int i = steps.size() - 1; i >= 0; i--) {
            FinishedStep step = steps.get(i);
            if (step.call() <= call && step.isCheckable(after(step))) {
                return Optional.of(step);
            }
        }
        return Optional.empty();
    }

    private Stream<StateCopy> copies() {
        return Stream.concat(ownCopies(), history.copies());
    }

    private Stream<StateCopy> ownCopies() {
        return previous == null ? Stream.of(state) : Stream.of(state, previous.before());
    }
}
