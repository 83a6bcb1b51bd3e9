package org.atoll.spark;

import java.nio.ByteBuffer;
import org.apache.spark.SparkEnv;
import org.jspecify.annotations.Nullable;
import scala.reflect.ClassTag$;

/** Java's serialisation with the application's classes, as Spark uses it for closures whatever its serializer is. */
final class JavaForm {
    private JavaForm() {}

    static byte[] write(@Nullable Object value) {
        ByteBuffer buffer =
                SparkEnv.get().closureSerializer().newInstance().serialize(value, ClassTag$.MODULE$.Object());
        byte[] bytes = new byte[buffer.remaining()];
        buffer.get(bytes);
        return bytes;
    }

    static Object read(byte[] bytes) {
        return SparkEnv.get()
                .closureSerializer()
                .newInstance()
                .deserialize(
                        ByteBuffer.wrap(bytes),
                        Thread.currentThread().getContextClassLoader(),
                        ClassTag$.MODULE$.Object());
    }
}
