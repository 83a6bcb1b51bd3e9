package org.atoll.core.internal.group;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.atoll.core.internal.group.Signature.Kind;
import org.atoll.core.internal.shared.VectorAllocator;
import org.atoll.operators.AsyncGroup;
import org.atoll.operators.Group;
import org.atoll.operators.KeyedSums;
import org.atoll.operators.Op;
import org.atoll.operators.Slice;
import org.atoll.operators.Sums;
import org.jspecify.annotations.Nullable;

/** The calls that the whole group and its sub-groups have in common. */
abstract class ScopedGroup implements Group {
    final VectorAllocator vectors;

    private final Purpose purpose;
    private final ByteArrays byteArrays = new ByteArrays(this::run);
    private final IndexedReductions indexed = new IndexedReductions(this::run);
    private final AsyncGroup async = new AsyncCalls(this);

    ScopedGroup(VectorAllocator vectors, Purpose purpose) {
        this.vectors = vectors;
        this.purpose = purpose;
    }

    /** Returns the task's whole group, which admits the calls. */
    abstract StrictGroup owner();

    /** Returns the members that a call made now would involve. */
    abstract Scope scope();

    /** Returns this group in its current view, for blocking collectives that errors are to name by their purpose. */
    public Group madeFor(Purpose other) {
        return new SubGroup(owner(), scope(), other);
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
        run(Collectives.allGather(scope, Kind.SPLIT, Slice.of(new int[] {color, key}), Slice.of(choices)));
        int[] members = IntStream.range(0, scope.size())
                .filter(rank -> choices[2 * rank] == color)
                .boxed()
                .sorted(Comparator.comparingInt(rank -> choices[2 * rank + 1]))
                .mapToInt(rank -> rank)
                .toArray();
        return new SubGroup(owner(), scope.child(color, members), purpose);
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
    public void barrier() {
        run(Collectives.barrier(scope()));
    }

    @Override
    public <A> void broadcast(Slice<A> values, int root) {
        run(Collectives.broadcast(scope(), Kind.BROADCAST, values, root));
    }

    @Override
    public <A> void reduce(Slice<A> values, Op op, int root) {
        run(Collectives.reduce(scope(), values, op, root));
    }

    @Override
    public <A> void allReduce(Slice<A> values, Op op) {
        Scope scope = scope();
        ReductionRecorder recorder = owner().recorder();
        Reductions.Sample part = recorder.beforeAllReduce(scope, values, op);
        run(Collectives.allReduce(scope, values, op));
        if (part != null) {
            recorder.afterAllReduce(part, values);
        }
    }

    @Override
    public void allReduce(Sums sums) {
        Scope scope = scope();
        Consumer<Sums> record = owner().recorder().expectSums(scope);
        Sums.Reducer blocking = new SumsReducer(scope, (spec, then) -> {
            owner().run(spec);
            then.run();
        });
        sums.reduceWith(scope.rank(), scope.size(), blocking, () -> record.accept(sums));
    }

    @Override
    public <K extends Comparable<K>> SortedMap<K, Double> sumByKey(KeyedSums<K> sums) {
        return sums.reduceWith(this, outgoing -> byteArrays.allToAll(scope(), Kind.SUM_BY_KEY, outgoing));
    }

    @Override
    public void allReduceWithIndex(double[] values, long[] indices, Op op) {
        indexed.allReduce(scope(), values, indices, op);
    }

    @Override
    public void allReduceWithIndex(long[] values, long[] indices, Op op) {
        indexed.allReduce(scope(), values, indices, op);
    }

    @Override
    public <A> void scatter(@Nullable Slice<A> all, Slice<A> mine, int root) {
        run(Collectives.scatter(scope(), all, mine, root));
    }

    @Override
    public <A> void gather(Slice<A> mine, @Nullable Slice<A> all, int root) {
        run(Collectives.gather(scope(), Kind.GATHER, mine, all, root));
    }

    @Override
    public <A> void allGather(Slice<A> mine, Slice<A> all) {
        run(Collectives.allGather(scope(), Kind.ALL_GATHER, mine, all));
    }

    @Override
    public <A> void scan(Slice<A> values, Op op) {
        run(Collectives.scan(scope(), values, op));
    }

    @Override
    public <A> void reduceScatter(Slice<A> all, Slice<A> mine, Op op) {
        run(Collectives.reduceScatter(scope(), all, mine, op));
    }

    @Override
    public <A> void allToAll(Slice<A> outgoing, Slice<A> incoming) {
        run(Collectives.allToAll(scope(), Kind.ALL_TO_ALL, outgoing, incoming));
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
    public List<byte[]> allToAllBytes(List<byte[]> outgoing) {
        return byteArrays.allToAll(scope(), Kind.ALL_TO_ALL_BYTES, outgoing);
    }

    @Override
    public <A> void send(Slice<A> values, int to) {
        runContributing("send", Messages.send(scope(), values, to));
    }

    @Override
    public <A> void receive(Slice<A> values, int from) {
        run(Messages.receive(scope(), values, from));
    }

    @Override
    public <A> void sendReceive(Slice<A> outgoing, int to, Slice<A> incoming, int from) {
        CallSpec<A> spec = Messages.sendReceive(scope(), outgoing, to, incoming, from);
        if (to == rank()) {
            run(spec);
        } else {
            runContributing("sendReceive", spec);
        }
    }

    @Override
    public <A> void send(Slice<A> values, int to, int tag) {
        runContributing("send", Messages.send(scope(), values, to, tag));
    }

    @Override
    public <A> int receive(Slice<A> values, int from, int tag) {
        Scope scope = scope();
        return Messages.sender(scope, owner().run(Messages.receive(scope, values, from, tag)));
    }

    /** A send and its receive have one signature, so that cannot tell which of them passes values on. */
    private void runContributing(String name, CallSpec<?> spec) {
        if (spec.input() != null) {
            owner().contribute(name);
        }
        run(spec);
    }

    private void run(CallSpec<?> spec) {
        owner().run(spec.madeFor(purpose));
    }
}
