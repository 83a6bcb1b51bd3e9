package org.atoll.trainer.table;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.atoll.trainer.model.Family;
import org.atoll.trainer.model.NamedFeatures;
import org.jspecify.annotations.Nullable;

/** What the reading of a shard for training has found: where its rows are, their summary, and their cells. */
public final class TableScan {
    private final TableShard shard;
    private final Extent extent;
    private final TableSummary summary;
    private final @Nullable KeptTable cells;
    private final long heapBytes;

    /** That by which the summary's lines are numbered. */
    private Cut cut;

    private TableScan(
            TableShard shard, Cut cut, Extent extent, TableSummary summary, @Nullable KeptTable cells, long heapBytes) {
        this.shard = shard;
        this.cut = cut;
        this.extent = extent;
        this.summary = summary;
        this.cells = cells;
        this.heapBytes = heapBytes;
    }

    /**
     * Reads a shard. A bad row is refused only if the shard's cut is known.
     *
     * @param family null if a label is a class
     * @param memory hears of the bytes that this takes, and that the rows will
     */
    public static TableScan of(
            TableShard shard, Cuts cuts, TableOptions options, @Nullable Family family, LongConsumer memory)
            throws IOException {
        Cut given = cuts.of(shard.number());
        Reservation reserved = new Reservation(memory);
        Optional<TableScan> scan = shard.attempt(given, cut -> {
            reserved.cancel();
            try (Table table = Table.open(shard, cut, options.dialect(), options.named())) {
                TableSummary summary = new TableSummary();
                KeptTable cells = summary.read(table, options, family, cuts.valuesToKeep(), reserved);
                Extent extent = table.extent(shard);
                // The file's first shard speaks for its columns.
                return summary.rows() == 0 && !shard.startsFile()
                        ? new TableScan(shard, cut, extent, summary.withoutColumns(), null, 0)
                        : new TableScan(shard, cut, extent, summary, cells.finish() ? cells : null, reserved.bytes());
            }
        });
        if (scan.isPresent()) {
            return scan.get();
        }
        reserved.cancel();
        return new TableScan(shard, given, Extent.refused(shard.number()), new TableSummary(), null, 0);
    }

    /** Tells whether a reading under these cuts would find no more than this one has. */
    public boolean serves(Cuts cuts) {
        Cut wanted = cuts.of(shard.number());
        return extent.isRefused()
                ? wanted.equals(cut)
                : extent.answers(wanted)
                        && cuts.valuesToKeep().keySet().stream().noneMatch(summary::lacksValues);
    }

    public long heapBytes() {
        return heapBytes;
    }

    /** Returns the summary if the cuts are settled, and otherwise one that has only the rows' extent. */
    public TableSummary summary(Cuts cuts) {
        if (!cuts.settled()) {
            return TableSummary.of(extent);
        }
        Cut known = cuts.of(shard.number());
        summary.lowerBy(known.linesAbove() - Math.max(0, cut.linesAbove()));
        cut = known;
        return summary;
    }

    /**
     * Returns the rows as features, if all their cells have been kept. They can be read once. A refusal of them names
     * no line, and may only mean that the file must be read again.
     */
    public Optional<TableExamples> examples(NamedFeatures features, TableOptions options) {
        List<String> wanted = TableExamples.wanted(features, options, options.trainedWith());
        return cells != null && new HashSet<>(cells.columns()).containsAll(wanted)
                ? Optional.of(new TableExamples(shard, cells, features, options, wanted))
                : Optional.empty();
    }
}
