package org.atoll.core.internal.group;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.atoll.core.internal.collective.ElementType;
import org.atoll.core.internal.collective.Schedule;
import org.atoll.core.internal.collective.ScheduleStep;
import org.atoll.core.internal.group.Signature.Kind;
import org.atoll.core.internal.shared.VectorAllocator;
import org.atoll.operators.AsyncGroup;
import org.atoll.operators.Group;
import org.atoll.operators.Op;
import org.atoll.operators.Slice;
import org.atoll.operators.Sums;
import org.jspecify.annotations.Nullable;

/** The calls that the whole group and its sub-groups have in common. */
abstract class ScopedGroup implements Group {
    static final Collectives<@Nullable Void> BLOCKING = new Collectives<>(new Collectives.Runner<>() {
        @Override
        @SuppressWarnings("NullAway") // It cannot see that this result type is nullable.
        public <A> @Nullable Void run(Scope scope, Signature signature, Slice<A> values, Schedule<A> schedule) {
            scope.context.run(scope, signature, values, schedule);
            return null;
        }
    });

    final VectorAllocator vectors;

    private final Collectives<?> calls;
    private final ByteArrays byteArrays;
    private final AsyncGroup async = new AsyncCalls(this::scope);

    /** Takes collectives that return when they have ended. */
    ScopedGroup(Collectives<?> calls, VectorAllocator vectors) {
        this.vectors = vectors;
        this.calls = calls;
        byteArrays = new ByteArrays(calls);
    }

    /** Returns the members that a call made now would involve. */
    abstract Scope scope();

    /** Returns the task's latest view, without waiting for its first. */
    abstract @Nullable ViewContext latestContext();

    /** Returns this group in its current view, for blocking collectives that errors are to name by their purpose. */
    public Group madeFor(Purpose purpose) {
        return new SubGroup(scope(), calls.madeFor(purpose));
    }

    @Override
    public int rank() {
        return scope().rank();
    }

    @Override
    public int size() {
        return scope().size();
    }

    @Override
    public int view() {
        return scope().view.number();
    }

    @Override
    public List<String> members() {
        return scope().view.tasks();
    }

    @Override
    public Group split(int color, int key) {
        Scope scope = scope();
        int[] choices = new int[2 * scope.size()];
        calls.allGather(scope, Kind.SPLIT, Slice.of(new int[] {color, key}), Slice.of(choices));
        int[] members = IntStream.range(0, scope.size())
                .filter(rank -> choices[2 * rank] == color)
                .boxed()
                .sorted(Comparator.comparingInt(rank -> choices[2 * rank + 1]))
                .mapToInt(rank -> rank)
                .toArray();
        return new SubGroup(scope.child(color, members), calls);
    }

    @Override
    public AsyncGroup async() {
        return async;
    }

    @Override
    public DoubleBuffer allocateDoubles(int length) {
        return vectors.allocate(length, Double.BYTES, ByteBuffer::asDoubleBuffer);
    }

    @Override
    public FloatBuffer allocateFloats(int length) {
        return vectors.allocate(length, Float.BYTES, ByteBuffer::asFloatBuffer);
    }

    @Override
    public LongBuffer allocateLongs(int length) {
        return vectors.allocate(length, Long.BYTES, ByteBuffer::asLongBuffer);
    }

    @Override
    public IntBuffer allocateInts(int length) {
        return vectors.allocate(length, Integer.BYTES, ByteBuffer::asIntBuffer);
    }

    @Override
    public ByteBuffer allocateBytes(int length) {
        return vectors.allocate(length, Byte.BYTES, memory -> memory);
    }

    @Override
    public void free(Buffer vector) {
        ViewContext context = latestContext();
        if (context != null) {
            context.checkNotInUse(vector);
        }
        vectors.free(vector);
    }

    @Override
    public void barrier() {
        calls.barrier(scope());
    }

    @Override
    public <A> void broadcast(Slice<A> values, int root) {
        calls.broadcast(scope(), Kind.BROADCAST, values, root);
    }

    @Override
    public <A> void reduce(Slice<A> values, Op op, int root) {
        calls.reduce(scope(), values, op, root);
    }

    @Override
    public <A> void allReduce(Slice<A> values, Op op) {
        Scope scope = scope();
        Reductions.Sample part = scope.context.recorder.beforeAllReduce(scope, values, op);
        calls.allReduce(scope, values, op);
        if (part != null) {
            scope.context.recorder.afterAllReduce(part, values);
        }
    }

    @Override
    public void allReduce(Sums sums) {
        if (calls.purpose == Purpose.SUMS) {
            Group.super.allReduce(sums);
        } else {
            Consumer<Sums> record = scope().context.recorder.expectSums(scope());
            madeFor(Purpose.SUMS).allReduce(sums);
            record.accept(sums);
        }
    }

    @Override
    public <A> void scatter(@Nullable Slice<A> all, Slice<A> mine, int root) {
        calls.scatter(scope(), all, mine, root);
    }

    @Override
    public <A> void gather(Slice<A> mine, @Nullable Slice<A> all, int root) {
        calls.gather(scope(), Kind.GATHER, mine, all, root);
    }

    @Override
    public <A> void allGather(Slice<A> mine, Slice<A> all) {
        calls.allGather(scope(), Kind.ALL_GATHER, mine, all);
    }

    @Override
    public <A> void reduceScatter(Slice<A> all, Slice<A> mine, Op op) {
        calls.reduceScatter(scope(), all, mine, op);
    }

    @Override
    public <A> void allToAll(Slice<A> outgoing, Slice<A> incoming) {
        calls.allToAll(scope(), outgoing, incoming);
    }

    @Override
    public byte[] broadcastBytes(byte @Nullable [] bytes, int root) {
        return byteArrays.broadcast(scope(), bytes, root);
    }

    @Override
    public List<byte[]> gatherBytes(byte[] mine, int root) {
        return byteArrays.gather(scope(), mine, root);
    }

    @Override
    public List<byte[]> allGatherBytes(byte[] mine) {
        return byteArrays.allGather(scope(), mine);
    }

    @Override
    public <A> void send(Slice<A> values, int to) {
        int peer = scope().other(to);
        scope().context.group.contribute("send");
        message(values, step -> step.send(peer, values));
    }

    @Override
    public <A> void receive(Slice<A> values, int from) {
        int peer = scope().other(from);
        message(values, step -> step.receive(peer, values, null));
    }

    @Override
    public <A> void sendReceive(Slice<A> outgoing, int to, Slice<A> incoming, int from) {
        Slice<A> out = outgoing.range(0, outgoing.length());
        Slice<A> in = incoming.range(0, incoming.length());
        Blocks.checkApartOrSame(out, in, 1);
        if (to == rank() && from == to && out.length() == in.length()) {
            message(out, step -> ElementType.copy(out, in));
        } else {
            int target = scope().other(to);
            int source = scope().other(from);
            scope().context.group.contribute("sendReceive");
            message(out, step -> {
                step.send(target, out);
                step.receive(source, in, null);
            });
        }
    }

    @Override
    public <A> void send(Slice<A> values, int to, int tag) {
        Scope scope = scope();
        scope.context.openCalls.run(OpenCall.send(scope, values, to, tag));
    }

    @Override
    public <A> int receive(Slice<A> values, int from, int tag) {
        Scope scope = scope();
        OpenCall call = OpenCall.receive(scope, values, from, tag);
        scope.context.openCalls.run(call);
        return call.sender();
    }

    private <A> void message(Slice<A> values, Consumer<ScheduleStep<A>> step) {
        Scope scope = scope();
        scope.context.run(scope, Signature.message(Kind.MESSAGE, values, 0), values, Schedule.of(step));
    }
}
