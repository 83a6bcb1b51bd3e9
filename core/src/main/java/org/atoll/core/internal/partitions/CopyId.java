package org.atoll.core.internal.partitions;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/**
 * Names a copy by its contents, so a partition that has not changed is not sent again. The ids of all a set's
 * partitions are its <i>manifest</i>, which stands for the set in the state that every member keeps.
 *
 * @param item the set's place among the things that the program keeps
 * @param bytes the copy's length, or negative for a partition that has its initial value, and so needs no copy
 */
public record CopyId(int item, int number, int bytes, long digest) {
    private static final int MANIFEST_BYTES = Integer.BYTES + Long.BYTES;

    public static CopyId initial(int item, int number) {
        return new CopyId(item, number, -1, 0);
    }

    /** Two different CRCs give 64 bits at the speed of memory. */
    public static CopyId of(int item, int number, ByteBuffer contents) {
        CRC32 high = new CRC32();
        CRC32C low = new CRC32C();
        high.update(contents.duplicate());
        low.update(contents.duplicate());
        return new CopyId(item, number, contents.remaining(), high.getValue() << Integer.SIZE | low.getValue());
    }

    public static List<CopyId> readManifest(int item, byte[] manifest) {
        List<CopyId> ids = new ArrayList<>();
        for (ByteBuffer in = ByteBuffer.wrap(manifest); in.hasRemaining(); ) {
            ids.add(new CopyId(item, ids.size(), in.getInt(), in.getLong()));
        }
        return ids;
    }

    public static byte[] manifest(List<CopyId> ids) {
        ByteBuffer out = ByteBuffer.allocate(ids.size() * MANIFEST_BYTES);
        ids.forEach(id -> out.putInt(id.bytes).putLong(id.digest));
        return out.array();
    }

    public boolean isInitial() {
        return bytes < 0;
    }
}
