package org.atoll.core.internal.healing;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.atoll.operators.GroupException;
import org.atoll.operators.Slice;

/** Several arrays as one: each follows its length. */
public final class PackedArrays {
    /** No arrays at all. */
    static final byte[] EMPTY = {};

    /** The longest array that every JVM can make. */
    public static final int MAX_BYTES = Integer.MAX_VALUE - 8;

    private PackedArrays() {}

    /** Returns the array of a value that is known to be bytes. */
    public static byte[] bytes(Slice<?> value) {
        return (byte[]) value.array();
    }

    public static byte[] pack(List<byte[]> items) {
        long total = 0;
        for (byte[] item : items) {
            total += Integer.BYTES + (long) item.length;
        }
        if (total > MAX_BYTES) {
            throw new GroupException("A named operator's message holds at most 2 GiB, not " + total
                    + " bytes; send it in parts, or use Group");
        }
        ByteBuffer out = ByteBuffer.allocate((int) total);
        items.forEach(item -> out.putInt(item.length).put(item));
        return out.array();
    }

    /** Returns packed arrays as values of their own. */
    public static List<Slice<?>> values(List<byte[]> items) {
        return items.stream().<Slice<?>>map(Slice::of).toList();
    }

    public static List<byte[]> unpack(byte[] packed) {
        List<byte[]> items = new ArrayList<>();
        for (ByteBuffer in = ByteBuffer.wrap(packed); in.hasRemaining(); ) {
            int length = in.remaining() < Integer.BYTES ? -1 : in.getInt();
            if (length < 0 || length > in.remaining()) {
                throw new GroupException("A peer sent a damaged list");
            }
            byte[] item = new byte[length];
            in.get(item);
            items.add(item);
        }
        return items;
    }
}
