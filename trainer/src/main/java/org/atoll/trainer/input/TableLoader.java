package org.atoll.trainer.input;

import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongConsumer;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.libsvm.RowLoader;
import org.atoll.trainer.libsvm.Rows;
import org.atoll.trainer.model.Family;
import org.atoll.trainer.model.NamedFeatures;
import org.atoll.trainer.table.Cuts;
import org.atoll.trainer.table.Reservation;
import org.atoll.trainer.table.TableExamples;
import org.atoll.trainer.table.TableOptions;
import org.atoll.trainer.table.TableScan;
import org.atoll.trainer.table.TableShard;
import org.jspecify.annotations.Nullable;

/**
 * Reads the shards of a table for training. It keeps each reading until the table's features are known, so that a shard
 * is most often read once. Safe for many threads, each with a shard of its own.
 */
public final class TableLoader {
    private final TableOptions options;
    private final @Nullable Family family;
    private final RowLoader loader;
    private final Map<Integer, TableScan> scans = new ConcurrentHashMap<>();

    /**
     * One shard.
     *
     * @param validation whether it is to be held out of training
     * @param memory hears of the bytes that it takes, before they are allocated, and of those that it gives back
     */
    public record Part(TableShard shard, boolean validation, LongConsumer memory) {}

    /** Takes no family for classes. Each thread's work space is at most {@code workBytes}. */
    public TableLoader(TableOptions options, @Nullable Family family, long workBytes) {
        this.options = options;
        this.family = family;
        loader = new RowLoader(workBytes);
    }

    /** Drops the readings of all other shards. */
    public void keepOnly(Collection<Integer> shards) {
        scans.keySet().retainAll(shards);
    }

    /** Returns a shard's summary, with no rows. */
    public Rows summarise(Part part, Cuts cuts) throws IOException {
        TableScan scan = take(part, cuts).orElse(null);
        if (scan == null) {
            scan = TableScan.of(part.shard, cuts, options, family, part.memory);
        } else {
            part.memory.accept(scan.heapBytes());
        }
        scans.put(part.shard.number(), scan);
        byte[] summary = scan.summary(cuts).toBytes();
        return new Rows(part.shard.file(), List.of(), false, -1, part.validation, new long[0], summary);
    }

    /** Returns the rows under an encoding. The cuts must be settled. */
    public Rows read(Part part, Cuts cuts, Encoding encoding) throws IOException {
        NamedFeatures features = (NamedFeatures) encoding.features();
        Optional<TableExamples> kept = take(part, cuts).flatMap(scan -> scan.examples(features, options));
        Reservation memory = new Reservation(part.memory);
        if (kept.isPresent()) {
            try {
                return encode(kept.get(), part, encoding, memory);
            } catch (BadInputException e) {
                // Only the file has each cell's text and line.
                memory.cancel();
            }
        }
        TableExamples rows =
                new TableExamples(part.shard, cuts.of(part.shard.number()), features, options, options.trainedWith());
        return encode(rows, part, encoding, memory);
    }

    private Optional<TableScan> take(Part part, Cuts cuts) {
        return Optional.ofNullable(scans.remove(part.shard.number())).filter(scan -> scan.serves(cuts));
    }

    private Rows encode(TableExamples examples, Part part, Encoding encoding, LongConsumer memory) throws IOException {
        String file = part.shard.file();
        Rows rows = loader.read(new EncodedRows(examples.withoutWeightlessRows(), encoding), file, memory);
        return new Rows(file, rows.blocks(), true, rows.highestIndex(), part.validation, new long[0], new byte[0]);
    }
}
