package org.atoll.core.internal.shards;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The checksum that each block had when it was first read. The driver keeps the job's table. */
public final class ChecksumTable {
    /**
     * A part of a shard that a task has read. Every read of a shard offers its blocks in order, from 0.
     *
     * @param span names the bytes of a reader that chooses its own, whose blocks count from 0 too; otherwise empty
     * @param newVersion whether the file system says that the file is no longer the one that the input was cut from
     */
    public record Block(int shard, String span, int number, long checksum, boolean newVersion) {
        public Block ofFirstVersion() {
            return new Block(shard, span, number, checksum, false);
        }

        private Map.Entry<Integer, String> source() {
            return Map.entry(shard, span);
        }
    }

    private final Map<Map.Entry<Integer, String>, List<Long>> shards = new HashMap<>();

    /**
     * Returns whether a task may use a block. One that was read before must have the checksum that it had then,
     * whatever its file's version. One that was not has only that version to show that it belongs with the others.
     */
    public synchronized boolean accept(Block block) {
        List<Long> known = shards.computeIfAbsent(block.source(), source -> new ArrayList<>());
        if (block.number() == known.size() && !block.newVersion()) {
            known.add(block.checksum());
        }
        return contains(block);
    }

    public synchronized boolean contains(Block block) {
        List<Long> known = shards.getOrDefault(block.source(), List.of());
        return block.number() < known.size() && known.get(block.number()) == block.checksum();
    }
}
