package org.atoll.core.internal.simulation;

import java.io.ByteArrayOutputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.atoll.core.internal.healing.PackedArrays;
import org.atoll.operators.Slice;

/**
 * A value that says where it came from. Values are lists of tokens and reducing concatenates them, so a result shows
 * exactly what went into it, and in what order.
 *
 * @param addressee whom a scattered piece or a reduce-scatter's element is for; otherwise "all"
 * @param shards the sender's, as a bit each
 */
record Token(String task, int attempt, long operation, String addressee, long shards) {
    static final String CODEC = "codec";
    static final String CONCATENATE = "concatenate";

    /** What bytes decode to that no member has sent. No operation accepts it. */
    private static final Token DAMAGED = new Token("damaged", 0, -1, "nobody", 0);

    private static final int FIXED_BYTES = 12;

    /** The reduce function. */
    static Slice<?> concatenate(Slice<?> own, List<Slice<?>> others) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        all.writeBytes(PackedArrays.bytes(own));
        others.forEach(other -> all.writeBytes(PackedArrays.bytes(other)));
        return Slice.of(all.toByteArray());
    }

    /** Appends so many bytes that depend on the token and on their place. */
    byte[] encode(int fillerBytes) {
        ByteBuffer out = ByteBuffer.allocate(FIXED_BYTES + task.length() + addressee.length() + fillerBytes);
        putText(out, task);
        putText(out, addressee);
        out.putShort((short) attempt).putShort((short) operation).putShort((short) shards);
        out.putInt(fillerBytes);
        for (int i = 0, hash = hashCode(); i < fillerBytes; i++) {
            out.put(filler(hash, i));
        }
        return out.array();
    }

    static List<Token> decode(List<Slice<?>> values) {
        List<Token> tokens = new ArrayList<>();
        for (Slice<?> value : values) {
            try {
                for (ByteBuffer in = ByteBuffer.wrap(PackedArrays.bytes(value)); in.hasRemaining(); ) {
                    tokens.add(read(in));
                }
            } catch (BufferUnderflowException e) {
                tokens.add(DAMAGED);
            }
        }
        return tokens;
    }

    private static Token read(ByteBuffer in) {
        String task = getText(in);
        String addressee = getText(in);
        Token token = new Token(task, in.getShort(), in.getShort(), addressee, in.getShort());
        for (int i = 0, hash = token.hashCode(), fillerBytes = in.getInt(); i < fillerBytes; i++) {
            if (in.get() != filler(hash, i)) {
                return DAMAGED;
            }
        }
        return token;
    }

    private static byte filler(int hash, int index) {
        return (byte) ((hash + index) * 0x9e3779b1 >> 24);
    }

    private static void putText(ByteBuffer out, String text) {
        out.put((byte) text.length()).put(text.getBytes(StandardCharsets.ISO_8859_1));
    }

    private static String getText(ByteBuffer in) {
        byte[] text = new byte[Byte.toUnsignedInt(in.get())];
        in.get(text);
        return new String(text, StandardCharsets.ISO_8859_1);
    }
}
