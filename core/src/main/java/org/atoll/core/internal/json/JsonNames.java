package org.atoll.core.internal.json;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.annotation.JsonNaming;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** What Atoll's types are called in JSON. These are all of Jackson's annotations that they may use. */
final class JsonNames {
    /** The records that implement an interface, by the names that the field {@code tag} tells them apart with. */
    record Subtypes(String tag, Map<String, Class<?>> byName) {}

    private static final ClassValue<Optional<Subtypes>> SUBTYPES = new ClassValue<>() {
        @Override
        protected Optional<Subtypes> computeValue(Class<?> type) {
            return findSubtypes(type);
        }
    };

    private JsonNames() {}

    /** Tells whether a type is Atoll's. Any other may rely on any feature of Jackson's mapper. */
    static boolean isOwn(Class<?> type) {
        return type.getName().startsWith("org.atoll.");
    }

    /** Returns the subtypes of an interface that lists them or is sealed. */
    static Optional<Subtypes> subtypes(Class<?> type) {
        return SUBTYPES.get(type);
    }

    /** A record with {@link JsonNaming} has its names in snake case. */
    static String of(RecordComponent component) {
        JsonProperty renamed =
                isAnnotated(component.getAccessor()) ? component.getAccessor().getAnnotation(JsonProperty.class) : null;
        if (renamed != null) {
            return renamed.value();
        }
        String name = component.getName();
        Class<?> record = component.getDeclaringRecord();
        return isAnnotated(record) && record.isAnnotationPresent(JsonNaming.class) ? snakeCase(name) : name;
    }

    /** An enum may have {@link JsonValue} on its {@code toString}. */
    static String of(Enum<?> constant) {
        Class<?> type = constant.getDeclaringClass();
        try {
            Field field = type.getField(constant.name());
            JsonProperty renamed = isAnnotated(field) ? field.getAnnotation(JsonProperty.class) : null;
            if (renamed != null) {
                return renamed.value();
            }
            Method toString = type.getMethod("toString");
            boolean printed = isOwn(toString.getDeclaringClass())
                    && isAnnotated(toString)
                    && toString.isAnnotationPresent(JsonValue.class);
            return printed ? constant.toString() : constant.name();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Every enum has toString, and a field for each constant", e);
        }
    }

    private static Optional<Subtypes> findSubtypes(Class<?> type) {
        Map<String, Class<?>> byName = new HashMap<>();
        JsonSubTypes listed = isOwn(type) && isAnnotated(type) ? type.getAnnotation(JsonSubTypes.class) : null;
        if (listed != null) {
            for (JsonSubTypes.Type subtype : listed.value()) {
                byName.put(subtype.name(), subtype.value());
            }
            return Optional.of(
                    new Subtypes(type.getAnnotation(JsonTypeInfo.class).property(), byName));
        }
        if (!type.isSealed()) {
            return Optional.empty();
        }
        for (Class<?> subtype : type.getPermittedSubclasses()) {
            byName.putAll(subtypes(subtype).map(Subtypes::byName).orElse(Map.of(subtype.getSimpleName(), subtype)));
        }
        return Optional.of(new Subtypes("type", byName));
    }

    /** This module's own types have no annotations, so a program that has only its jar never needs their classes. */
    private static boolean isAnnotated(AnnotatedElement element) {
        return element.getAnnotations().length > 0;
    }

    private static String snakeCase(String name) {
        StringBuilder snake = new StringBuilder();
        for (int i = 0; i < name.length(); i++) {
            char letter = name.charAt(i);
            snake.append(Character.isUpperCase(letter) ? "_" : "").append(Character.toLowerCase(letter));
        }
        return snake.toString();
    }
}
