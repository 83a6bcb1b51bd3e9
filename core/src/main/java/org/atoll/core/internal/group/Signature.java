package org.atoll.core.internal.group;

import java.util.List;
import org.atoll.core.internal.collective.AllReduce;
import org.atoll.core.internal.collective.ArrayType;
import org.atoll.core.internal.collective.ElementType;
import org.atoll.core.internal.collective.Envelope;
import org.atoll.operators.Op;
import org.atoll.operators.Slice;
import org.jspecify.annotations.Nullable;

/**
 * What must be equal in calls that match. It travels at the head of every message, packed into two words:
 *
 * <pre>
 * call    scope 32 | kind 6 | async 1 | type 3 | op 3 | purpose 3 | root 16
 * extent  length 32 | detail 32
 * </pre>
 *
 * @param type an index into {@link ArrayType#ALL}
 * @param op an index into the built-in operations, or else {@link #USER_OP} or {@link #NONE}
 * @param root a rank, or {@link #NONE}
 * @param length of the whole payload, or {@link #NONE} where members know only their own parts
 * @param detail a message's tag; or a hash of the blocks' lengths, which is 0 when they are even
 */
record Signature(Kind kind, Purpose purpose, boolean async, byte type, byte op, int root, int length, int detail) {
    static final int NONE = -1;

    /** A call's word that no signature has. */
    static final long UNKNOWN = 7L << 22;

    private static final int USER_OP = -2;
    private static final List<Op> BUILT_IN = AllReduce.BUILT_IN;
    private static final int LONGS = typeOf(Slice.of(new long[0]));
    private static final int INTS = typeOf(Slice.of(new int[0]));
    private static final List<Kind> KINDS = List.of(Kind.values());
    private static final List<Purpose> PURPOSES = List.of(Purpose.values());

    /** The calls of a group. The call's word has room for 64. */
    enum Kind {
        BARRIER("barrier"),
        BROADCAST("broadcast"),
        REDUCE("reduce"),
        ALL_REDUCE("allReduce"),
        ALL_REDUCE_WITH_INDEX("allReduceWithIndex"),
        SCATTER("scatter"),
        GATHER("gather"),
        ALL_GATHER("allGather"),
        REDUCE_SCATTER("reduceScatter"),
        ALL_TO_ALL("allToAll"),
        SCAN("scan"),
        SPLIT("split"),
        BROADCAST_BYTES("broadcastBytes"),
        GATHER_BYTES("gatherBytes"),
        ALL_GATHER_BYTES("allGatherBytes"),
        ALL_TO_ALL_BYTES("allToAllBytes"),
        SUM_BY_KEY("sumByKey"),
        MESSAGE("send/receive"),
        TAGGED("send/receive");

        private final String method;

        Kind(String method) {
            this.method = method;
        }
    }

    static Signature of(Kind kind, Slice<?> values, @Nullable Op op, int root, int length, int detail) {
        int builtIn = op == null ? NONE : BUILT_IN.indexOf(op);
        int opCode = op != null && builtIn < 0 ? USER_OP : builtIn;
        int type = typeOf(values);
        return new Signature(kind, Purpose.PROGRAM, false, (byte) type, (byte) opCode, root, length, detail);
    }

    private static int typeOf(Slice<?> values) {
        return ArrayType.ALL.indexOf(ElementType.of(values).arrays());
    }

    /** Describes what a peer sent, which need not make sense. */
    static String describe(Envelope envelope) {
        Signature signature = unpack(envelope.call(), envelope.extent());
        return signature == null ? "an unknown call" : signature.toString();
    }

    /** Returns the low half of the id of the scope that a call was made in. */
    static int scopeBits(Envelope envelope) {
        return Envelope.high(envelope.call());
    }

    static boolean isCollective(Envelope envelope) {
        Signature signature = unpack(envelope.call(), 0);
        return signature != null && signature.collective();
    }

    static boolean isTagged(Envelope envelope) {
        Signature signature = unpack(envelope.call(), 0);
        return signature != null && signature.kind == Kind.TAGGED;
    }

    private static @Nullable Signature unpack(long call, long extent) {
        int bits = (int) call;
        int kind = bits >>> 26;
        byte type = (byte) (bits >> 22 & 7);
        byte op = (byte) (bits << 10 >> 29);
        int purpose = bits >> 16 & 7;
        if (kind >= KINDS.size() || type >= ArrayType.ALL.size() || purpose >= PURPOSES.size()) {
            return null;
        }
        boolean async = (bits >> 25 & 1) != 0;
        return new Signature(
                KINDS.get(kind), PURPOSES.get(purpose), async, type, op, (short) bits, Envelope.high(extent), (int)
                        extent);
    }

    Signature asAsync() {
        return new Signature(kind, purpose, true, type, op, root, length, detail);
    }

    Signature madeFor(Purpose other) {
        return new Signature(kind, other, async, type, op, root, length, detail);
    }

    /** A message has its tag for a number, so it matches however many collectives either member has finished. */
    @SuppressWarnings("EnumOrdinal") // All members run the same jar.
    Envelope envelope(Scope scope, long number) {
        int bits = kind.ordinal() << 26
                | (async ? 1 : 0) << 25
                | type << 22
                | (op & 7) << 19
                | purpose.ordinal() << 16
                | (root & 0xffff);
        return new Envelope(
                collective() ? (int) number : detail,
                Envelope.pack((int) scope.id, bits),
                Envelope.pack(length, detail));
    }

    @Nullable
    Op builtInOp() {
        return op < 0 ? null : BUILT_IN.get(op);
    }

    /**
     * Returns whether a collective may pass on what its members have computed. The others are those by which members
     * agree where the work stands, and copy the state of one.
     */
    boolean contributes() {
        boolean whole = type == LONGS || type == INTS;
        return purpose == Purpose.SUMS
                || switch (kind) {
                    case BARRIER, SPLIT, BROADCAST, BROADCAST_BYTES, SCATTER -> false;
                    case REDUCE, ALL_REDUCE -> !whole || !(Op.MIN.equals(builtInOp()) || Op.MAX.equals(builtInOp()));
                    case GATHER, ALL_GATHER -> !whole;
                    default -> true;
                };
    }

    boolean collective() {
        return kind != Kind.MESSAGE && kind != Kind.TAGGED;
    }

    @Override
    public String toString() {
        String prefix = async ? "async()." : "";
        if (purpose != Purpose.PROGRAM) {
            return prefix + purpose.words;
        }
        String rooted = root == NONE ? "" : "root " + root;
        String arguments = switch (kind) {
            case BARRIER, SPLIT, BROADCAST_BYTES, GATHER_BYTES, ALL_GATHER_BYTES, ALL_TO_ALL_BYTES, SUM_BY_KEY ->
                rooted;
            case TAGGED -> array() + ", tag " + detail;
            default ->
                array()
                        + (detail == 0 ? "" : " in uneven blocks #" + Integer.toHexString(detail))
                        + (op == NONE ? "" : ", " + (op < 0 ? "a function" : BUILT_IN.get(op)))
                        + (root == NONE ? "" : ", " + rooted);
        };
        return prefix + kind.method + "(" + arguments + ")";
    }

    private String array() {
        return ArrayType.ALL.get(type) + "[" + (length == NONE ? "" : length) + "]";
    }
}
