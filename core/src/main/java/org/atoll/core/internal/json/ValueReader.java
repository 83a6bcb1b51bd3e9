package org.atoll.core.internal.json;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads a value of a given type: first as a tree of maps, lists and scalars, since a tag may come anywhere. */
final class ValueReader {
    private final Json.Detached detached;

    ValueReader(Json.Detached detached) {
        this.detached = detached;
    }

    <T> T read(JsonParser json, Class<T> type) throws IOException {
        Object tree = json.nextToken() == null ? null : tree(json);
        if (tree == null) {
            throw new JsonParseException(json, "There is no " + type.getSimpleName());
        }
        try {
            return type.cast(Objects.requireNonNull(bind(tree, type)));
        } catch (ReflectiveOperationException | ClassCastException | IllegalArgumentException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            throw new JsonParseException(json, "Not a " + type.getSimpleName() + ": " + cause.getMessage(), cause);
        }
    }

    /** The parser bounds the depth, and throws if the text ends early. */
    private static @Nullable Object tree(JsonParser json) throws IOException {
        return switch (json.currentToken()) {
            case START_OBJECT -> {
                Map<String, @Nullable Object> fields = new LinkedHashMap<>();
                while (json.nextToken() != JsonToken.END_OBJECT) {
                    String name = json.currentName();
                    json.nextToken();
                    fields.put(name, tree(json));
                }
                yield fields;
            }
            case START_ARRAY -> {
                List<@Nullable Object> elements = new ArrayList<>();
                while (json.nextToken() != JsonToken.END_ARRAY) {
                    elements.add(tree(json));
                }
                yield elements;
            }
            case VALUE_STRING -> json.getText();
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> json.getNumberValue();
            case VALUE_TRUE, VALUE_FALSE -> json.getBooleanValue();
            default -> null;
        };
    }

    /** A field that is missing is null, zero or false. */
    private @Nullable Object bind(@Nullable Object tree, Type type) throws ReflectiveOperationException {
        if (tree == null) {
            return type instanceof Class<?> plain && plain.isPrimitive()
                    ? Array.get(Array.newInstance(plain, 1), 0)
                    : null;
        }
        if (type instanceof Class<?> plain) {
            return bindClass(tree, plain);
        }
        return type instanceof ParameterizedType generic ? bindGeneric(tree, generic) : unsupported(type);
    }

    private Object bindClass(Object tree, Class<?> type) throws ReflectiveOperationException {
        if (type.isInstance(tree)) {
            return tree;
        } else if (type == boolean.class) {
            return (Boolean) tree;
        } else if (type == int.class || type == Integer.class) {
            return (Integer) tree;
        } else if (type == long.class || type == Long.class) {
            return tree instanceof Integer small ? Long.valueOf(small) : (Long) tree;
        } else if (type == double.class || type == Double.class) {
            // NaN and the infinities are strings.
            return tree instanceof String text ? Double.parseDouble(text) : ((Number) tree).doubleValue();
        } else if (type == ByteBuffer.class) {
            return ByteBuffer.wrap(Base64.getDecoder().decode((String) tree));
        } else if (tree instanceof String standIn && (type.isArray() || type.isRecord())) {
            return detached.get(standIn, type);
        } else if (!JsonNames.isOwn(type)) {
            throw new IllegalArgumentException("it is no " + type.getSimpleName());
        }
        return type.isEnum() ? constant(tree, type) : bindRecord((Map<?, ?>) tree, type);
    }

    private Object bindGeneric(Object tree, ParameterizedType type) throws ReflectiveOperationException {
        Type[] arguments = type.getActualTypeArguments();
        if (type.getRawType() == List.class || type.getRawType() == Set.class) {
            List<@Nullable Object> elements = new ArrayList<>();
            for (Object element : (List<?>) tree) {
                elements.add(bind(element, arguments[0]));
            }
            return type.getRawType() == Set.class ? new LinkedHashSet<>(elements) : elements;
        }
        if (type.getRawType() == Map.class || type.getRawType() == NavigableMap.class) {
            Map<@Nullable Object, @Nullable Object> entries =
                    type.getRawType() == Map.class ? new LinkedHashMap<>() : new TreeMap<>();
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) tree).entrySet()) {
                entries.put(bind(entry.getKey(), arguments[0]), bind(entry.getValue(), arguments[1]));
            }
            return entries;
        }
        return unsupported(type);
    }

    private Object bindRecord(Map<?, ?> fields, Class<?> type) throws ReflectiveOperationException {
        if (!type.isRecord()) {
            JsonNames.Subtypes subtypes = JsonNames.subtypes(type).orElseThrow();
            Class<?> subtype = subtypes.byName().get(String.valueOf(fields.get(subtypes.tag())));
            if (subtype == null) {
                throw new IllegalArgumentException("its " + subtypes.tag() + " is unknown");
            }
            return bindRecord(fields, subtype);
        }
        RecordForm form = RecordForm.of(type);
        List<@Nullable Object> arguments = new ArrayList<>();
        for (RecordForm.Field field : form.components) {
            arguments.add(bind(fields.get(field.name()), field.type()));
        }
        return form.constructor.newInstance(arguments.toArray());
    }

    private static Object constant(Object name, Class<?> type) {
        for (Object constant : type.getEnumConstants()) {
            if (JsonNames.of((Enum<?>) constant).equals(name)) {
                return constant;
            }
        }
        throw new IllegalArgumentException("its " + type.getSimpleName() + " is unknown");
    }

    private static Object unsupported(Type type) {
        throw new IllegalStateException(type + " has no form in Atoll's JSON");
    }
}
