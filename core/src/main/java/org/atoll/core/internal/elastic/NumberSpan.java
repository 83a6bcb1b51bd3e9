package org.atoll.core.internal.elastic;

import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.atoll.operators.Elastic;

/**
 * Floating-point numbers that follow each other among the bytes of a {@link KeptItem}.
 *
 * @param width the bytes of each: those of a {@code float}, or of a {@code double}
 */
record NumberSpan(int offset, int count, int width, ByteOrder order) {
    /** Finds the numbers of a kept object, by watching its writer call {@code writeDouble} and {@code writeFloat}. */
    static List<NumberSpan> writtenBy(Elastic.Writer writer) throws IOException {
        List<NumberSpan> spans = new ArrayList<>();
        DataOutputStream counter = new DataOutputStream(OutputStream.nullOutputStream());
        InvocationHandler watcher = (proxy, method, arguments) -> {
            switch (method.getName()) {
                case "writeDouble" -> append(spans, counter.size(), Double.BYTES);
                case "writeFloat" -> append(spans, counter.size(), Float.BYTES);
                default -> {}
            }
            return method.invoke(counter, arguments);
        };
        writer.write((DataOutput)
                Proxy.newProxyInstance(NumberSpan.class.getClassLoader(), new Class<?>[] {DataOutput.class}, watcher));
        return spans;
    }

    private static void append(List<NumberSpan> spans, int offset, int width) {
        NumberSpan last = spans.isEmpty() ? null : spans.get(spans.size() - 1);
        if (last != null && last.end() == offset && last.width == width) {
            spans.set(spans.size() - 1, new NumberSpan(last.offset, last.count + 1, width, last.order));
        } else {
            spans.add(new NumberSpan(offset, 1, width, ByteOrder.BIG_ENDIAN));
        }
    }

    int end() {
        return offset + count * width;
    }

    boolean isFloat() {
        return width == Float.BYTES;
    }

    ByteBuffer wrap(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(order);
    }

    double get(ByteBuffer bytes, int index) {
        int at = offset + index * width;
        return isFloat() ? bytes.getFloat(at) : bytes.getDouble(at);
    }
}
