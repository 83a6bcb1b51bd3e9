package org.atoll.core.internal.elastic;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import org.atoll.core.internal.partitions.CopyId;

/** The values of a {@link KeptState} at one time. */
record StateCopy(List<Part> parts) {
    static final StateCopy EMPTY = new StateCopy(List.of());

    /** In an outline, the length of a value that has been dropped. */
    private static final int DROPPED = -1;

    /** The value of one {@link KeptItem}. One that has been dropped, to save memory, has no bytes. */
    record Part(String shape, byte[] bytes, boolean isDropped) {
        Part(String shape, byte[] bytes) {
            this(shape, bytes, false);
        }

        static Part dropped(String shape) {
            return new Part(shape, new byte[0], true);
        }
    }

    /** Returns a copy of the right shape, whose bytes are yet to be filled in. */
    static StateCopy readOutline(DataInput in) throws IOException {
        List<Part> parts = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            String shape = in.readUTF();
            int length = in.readInt();
            parts.add(length == DROPPED ? Part.dropped(shape) : new Part(shape, new byte[length]));
        }
        return new StateCopy(parts);
    }

    void writeOutline(DataOutput out) throws IOException {
        out.writeInt(parts.size());
        for (Part part : parts) {
            out.writeUTF(part.shape);
            out.writeInt(part.isDropped ? DROPPED : part.bytes.length);
        }
    }

    List<String> shapes() {
        return parts.stream().map(Part::shape).toList();
    }

    byte[] bytes(int item) {
        return parts.get(item).bytes;
    }

    /** Returns the copies that its manifests name. */
    Stream<CopyId> partitionCopies() {
        return IntStream.range(0, parts.size())
                .filter(item -> KeptPartitions.isManifest(parts.get(item)))
                .boxed()
                .flatMap(item -> CopyId.readManifest(item, bytes(item)).stream())
                .filter(id -> !id.isInitial());
    }

    boolean hasPartitions() {
        return parts.stream().anyMatch(KeptPartitions::isManifest);
    }

    long byteCount() {
        long count = 0;
        for (Part part : parts) {
            count += part.bytes.length;
        }
        return count;
    }

    boolean hasValuesOf(StateCopy other) {
        return parts.size() == other.parts.size()
                && IntStream.range(0, parts.size()).allMatch(item -> Arrays.equals(bytes(item), other.bytes(item)));
    }

    StateCopy withoutValuesAbove(int maxBytes) {
        return new StateCopy(parts.stream()
                .map(part -> part.bytes.length > maxBytes ? Part.dropped(part.shape) : part)
                .toList());
    }

    /** Takes the values that have been dropped from a later copy, by which the program may keep more items. */
    StateCopy filledFrom(StateCopy later) {
        return new StateCopy(IntStream.range(0, parts.size())
                .mapToObj(item -> (parts.get(item).isDropped ? later : this).parts.get(item))
                .toList());
    }

    long digest() {
        return digest(parts);
    }

    long[] digestOfEachItem() {
        return parts.stream().mapToLong(part -> digest(List.of(part))).toArray();
    }

    /** Two different CRCs give 64 bits at the speed of memory. */
    private static long digest(List<Part> parts) {
        CRC32 high = new CRC32();
        CRC32C low = new CRC32C();
        for (Part part : parts) {
            byte[] heading = (part.shape + part.bytes.length).getBytes(StandardCharsets.UTF_8);
            for (byte[] bytes : List.of(heading, part.bytes)) {
                high.update(bytes);
                low.update(bytes);
            }
        }
        return high.getValue() << Integer.SIZE | low.getValue();
    }
}
