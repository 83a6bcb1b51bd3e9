package org.atoll.core.internal.json;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Writes a value by its class. */
final class ValueWriter {
    /** Writes a value of any other type. */
    interface Other {
        void write(Object value) throws IOException;
    }

    private final JsonGenerator json;
    private final UnaryOperator<Object> detach;
    private final Other other;

    ValueWriter(JsonGenerator json, UnaryOperator<Object> detach, Other other) {
        this.json = json;
        this.detach = detach;
        this.other = other;
    }

    void write(@Nullable Object part) throws IOException {
        Object value = part == null ? null : detach.apply(part);
        if (value == null) {
            json.writeNull();
        } else if (value instanceof String text) {
            json.writeString(text);
        } else if (value instanceof Boolean truth) {
            json.writeBoolean(truth);
        } else if (value instanceof Integer || value instanceof Long) {
            json.writeNumber(((Number) value).longValue());
        } else if (value instanceof Double real) {
            json.writeNumber(real);
        } else if (value instanceof ByteBuffer buffer) {
            byte[] bytes = new byte[buffer.remaining()];
            buffer.get(buffer.position(), bytes);
            json.writeBinary(bytes);
        } else if (value instanceof Collection<?> elements) {
            writeArray(elements);
        } else if (value instanceof Map<?, ?> fields) {
            writeObject(fields);
        } else if (value instanceof Enum<?> constant && JsonNames.isOwn(value.getClass())) {
            json.writeString(JsonNames.of(constant));
        } else if (value instanceof Record && JsonNames.isOwn(value.getClass())) {
            writeObject(RecordForm.of(value.getClass()).fields(value));
        } else {
            other.write(value);
        }
    }

    private void writeArray(Collection<?> elements) throws IOException {
        json.writeStartArray();
        for (Object element : elements) {
            write(element);
        }
        json.writeEndArray();
    }

    private void writeObject(Map<?, ?> fields) throws IOException {
        json.writeStartObject();
        for (Map.Entry<?, ?> field : fields.entrySet()) {
            json.writeFieldName(String.valueOf(field.getKey()));
            write(field.getValue());
        }
        json.writeEndObject();
    }
}
