package org.atoll.core.internal.collective;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.List;
import org.atoll.core.internal.transport.Window;
import org.atoll.operators.Op;
import org.atoll.operators.Slice;

/**
 * All that the algorithms need to know of a primitive type: how its arrays or buffers go into a window and come out.
 * Each method works at the window's position, and leaves it to the caller to advance.
 *
 * @param <A> the type of the array or the buffer
 */
public abstract sealed class ElementType<A> permits ArrayType, BufferType {
    private static final int STAGING_BYTES = 8 << 10;

    /** Direct memory, so that the loops that combine see only one kind of buffer. */
    private static final ThreadLocal<Window> STAGING =
            ThreadLocal.withInitial(() -> new Window(ByteBuffer.allocateDirect(STAGING_BYTES)));

    public final int bytes;
    final Class<A> container;

    ElementType(Class<A> container, int bytes) {
        this.container = container;
        this.bytes = bytes;
    }

    @SuppressWarnings("unchecked") // The container's class is A.
    public static <A> ElementType<A> of(Slice<A> slice) {
        List<ElementType<?>> types = slice.array() instanceof Buffer ? BufferType.ALL : ArrayType.ALL;
        for (int i = 0; ; i++) {
            if (types.get(i).container.isInstance(slice.array())) {
                return (ElementType<A>) types.get(i);
            }
        }
    }

    public static long bytes(Slice<?> slice) {
        return (long) slice.length() * of(slice).bytes;
    }

    /** Returns a slice that is the whole of a new array. */
    public static <A> Slice<A> copyOf(Slice<A> slice) {
        Slice<A> copy = of(slice).allocate(slice.length());
        copy(slice, copy);
        return copy;
    }

    /** Copies all of the source to the start of the target, unless it is there already. */
    public static <A> void copy(Slice<A> source, Slice<A> target) {
        if (source.array() != target.array() || source.offset() != target.offset()) {
            of(source).copy(source.array(), source.offset(), target.array(), target.offset(), source.length());
        }
    }

    abstract void copy(A source, int from, A target, int to, int count);

    /** Returns the type of arrays of the same elements, which is one of {@link ArrayType#ALL}. */
    public abstract ArrayType<?> arrays();

    public abstract Slice<A> allocate(int count);

    /** Returns the whole of an array, which must be of this type. */
    public final Slice<A> wrap(Object array) {
        return slice(cast(array));
    }

    final A cast(Object array) {
        return container.cast(array);
    }

    abstract Slice<A> slice(A array);

    public abstract void write(A array, int from, int count, Window output);

    public abstract void read(Window input, A array, int from, int count);

    /** Combines the input into the array. */
    abstract void combine(Window input, A array, int from, int count, Op op);

    /** Combines a range into another, just as if it had come in a message. */
    final void combine(A source, int from, A target, int to, int count, Op op) {
        Window staging = STAGING.get();
        for (int done = 0; done < count; done += STAGING_BYTES / bytes) {
            int length = Math.min(STAGING_BYTES / bytes, count - done);
            staging.frame(0, STAGING_BYTES);
            write(source, from + done, length, staging);
            combine(staging, target, to + done, length, op);
        }
    }

    /** Gives every NaN the same bits. Which operand's NaN an instruction passes on is up to the compiler. */
    public void canonicalise(A array, int from, int count) {}

    @Override
    public final String toString() {
        return arrays().container.getComponentType().getName();
    }
}
