package org.atoll.trainer.table;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * Where the rows of each shard of a table start. All shards are read at once, each from a guess. A guess is known to be
 * right when the shard before it was read from a known cut, and ended there. A shard that started elsewhere is read
 * again, so no row is used unless one reader of the whole file would have found the same.
 *
 * @param byShard empty before the first reading
 * @param settled whether all are known, and have been read from
 * @param valuesToKeep for some columns, how many numbers a shard must keep as levels, though it has no word or code
 */
public record Cuts(List<Cut> byShard, boolean settled, Map<String, Integer> valuesToKeep) {
    public static final Cuts UNKNOWN = new Cuts(List.of(), false, Map.of());

    /** Has every shard be read from its cut. */
    @FunctionalInterface
    public interface Round {
        List<Extent> read(Cuts cuts) throws IOException, InterruptedException;
    }

    /** Takes rounds until every guess is known to be right. Most often the first is enough. */
    public static Cuts settle(Round round) throws IOException, InterruptedException {
        Cuts cuts = after(round.read(UNKNOWN));
        for (int left = cuts.byShard.size(); !cuts.settled; left--) {
            if (left == 0) {
                throw new IllegalStateException("A shard was not read from the cut that is known for it");
            }
            cuts = after(round.read(cuts));
        }
        return cuts;
    }

    /** Returns the cuts that follow from a reading of every shard. Unless they are settled, one more is known. */
    private static Cuts after(List<Extent> extents) {
        List<Cut> cuts = new ArrayList<>();
        boolean settled = true;
        Cut next = Cut.START_OF_FILE;
        boolean followsRefusal = false;
        for (Extent extent :
                extents.stream().sorted(Comparator.comparingInt(Extent::shard)).toList()) {
            if (extent.shard() != cuts.size()) {
                throw new IllegalStateException("Shard " + cuts.size() + " was not read exactly once");
            }
            Cut cut = extent.startsFile() ? Cut.START_OF_FILE : next;
            if (followsRefusal && !extent.isRefused() && !extent.startsFile()) {
                cut = Cut.guess(extent.skip());
            }
            cuts.add(cut);
            boolean isRight = cut.isKnown() && !extent.isRefused() && extent.skip() == cut.skip();
            settled &= isRight;
            followsRefusal = extent.isRefused();
            // A reader that starts at a wrong place most often finds its way, so its end is still a good guess.
            next = isRight
                    ? new Cut(extent.overrun(), cut.linesAbove() + extent.lines())
                    : Cut.guess(Math.max(0, extent.overrun()));
        }
        return new Cuts(List.copyOf(cuts), settled, Map.of());
    }

    public Cut of(int shard) {
        return byShard.isEmpty() ? Cut.AT_FIRST_LINE : byShard.get(shard);
    }

    public Cuts keeping(Map<String, Integer> values) {
        return new Cuts(byShard, settled, values);
    }
}
