package org.atoll.driver.internal.plan;

import org.apache.reef.tang.ConfigurationBuilder;
import org.apache.reef.tang.JavaClassHierarchy;
import org.apache.reef.tang.exceptions.NameResolutionException;
import org.apache.reef.tang.exceptions.ParseException;
import org.apache.reef.tang.types.NamedParameterNode;
import org.apache.reef.tang.types.Node;
import org.atoll.core.internal.errors.Causes;
import org.atoll.driver.internal.reef.Binding;
import org.atoll.tasks.BadInputException;
import org.jspecify.annotations.Nullable;

/**
 * Tries one of a user's bindings, and says in plain words what is wrong with it.
 *
 * @param source where it comes from, such as " in bgd.conf"; empty if it is not from a file
 */
record BindingCheck(Binding binding, String source, JavaClassHierarchy classes) {
    /**
     * Throws a {@link BadInputException} that names the key, the value, the file and the cause.
     *
     * @param trial holds the earlier bindings of the same source
     * @param earlier another value that the same source has given this key
     */
    void addTo(ConfigurationBuilder trial, @Nullable String earlier) {
        Node key = key();
        String type = key instanceof NamedParameterNode<?> parameter ? parameter.getFullArgName() : key.getFullName();
        String rule = "it takes " + valuesOf(type) + ".";
        // Tang would read any other word as false, and any text as its first character.
        if ((type.equals("java.lang.Boolean") && !binding.value().matches("(?i)true|false"))
                || (type.equals("java.lang.Character") && binding.value().length() != 1)) {
            throw refusal(rule, null);
        }
        try {
            binding.addTo(trial);
        } catch (IllegalArgumentException | ParseException | NameResolutionException e) {
            boolean repeated = earlier != null && !(key instanceof NamedParameterNode<?> named && named.isSet());
            throw refusal(repeated ? "it is already set to '" + earlier + "' there. Keep one of the two." : rule, e);
        } catch (RuntimeException | LinkageError e) {
            throw refusal(rootCause(e), e);
        }
    }

    private Node key() {
        try {
            return classes.getNode(binding.key());
        } catch (NameResolutionException e) {
            throw refusal(
                    "no such class is in the job's jars, and its tasks have no parameter with that short name."
                            + " Check its spelling, or give its full name, which has a $ for a nested class,"
                            + " as in app.Master$Rounds.",
                    e);
        } catch (RuntimeException | LinkageError e) {
            throw refusal(rootCause(e), e);
        }
    }

    private static String valuesOf(String type) {
        return switch (type) {
            case "java.lang.Byte" -> wholeNumber(Byte.MIN_VALUE, Byte.MAX_VALUE);
            case "java.lang.Short" -> wholeNumber(Short.MIN_VALUE, Short.MAX_VALUE);
            case "java.lang.Integer" -> wholeNumber(Integer.MIN_VALUE, Integer.MAX_VALUE);
            case "java.lang.Long" -> wholeNumber(Long.MIN_VALUE, Long.MAX_VALUE);
            case "java.lang.Float", "java.lang.Double" -> "a number, such as 0.5 or 1e-3";
            case "java.lang.Boolean" -> "true or false";
            case "java.lang.Character" -> "one character";
            default -> "the full name of a class in the job's jars that implements " + type;
        };
    }

    private static String wholeNumber(long least, long greatest) {
        return "a whole number in digits, from " + least + " to " + greatest;
    }

    /** Tang wraps what went wrong once or more. */
    private static String rootCause(Throwable thrown) {
        return Causes.root(thrown).toString().lines().findFirst().orElse("");
    }

    private BadInputException refusal(String reason, @Nullable Throwable cause) {
        String message = "Cannot set " + binding.key() + " to '" + binding.value() + "'" + source + ": " + reason;
        return cause == null ? new BadInputException(message) : new BadInputException(message, cause);
    }
}
