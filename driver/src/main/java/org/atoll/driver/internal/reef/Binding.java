package org.atoll.driver.internal.reef;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.reef.tang.ClassHierarchy;
import org.apache.reef.tang.Configuration;
import org.apache.reef.tang.ConfigurationBuilder;
import org.apache.reef.tang.Tang;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.types.ClassNode;
import org.apache.reef.tang.types.ConstructorArg;
import org.apache.reef.tang.types.NamedParameterNode;
import org.apache.reef.tang.types.Node;
import org.atoll.tasks.BadInputException;

/**
 * One entry of a Tang configuration, by name. Tang refuses a second binding for a key and cannot remove the first, so
 * overriding one means taking the configuration apart and building another.
 */
public record Binding(String key, String value) {
    /** Marks the value of a class as the argument types of a constructor that has no {@code @Inject}. */
    private static final String LEGACY = "<init>(";

    public static Binding of(Class<?> key, Class<?> value) {
        return new Binding(key.getName(), value.getName());
    }

    public static Binding of(Class<? extends Name<?>> parameter, String value) {
        return new Binding(parameter.getName(), value);
    }

    /** Takes a configuration apart. A set has a binding for each entry. */
    public static List<Binding> allOf(Configuration configuration) {
        if (!configuration.getBoundLists().isEmpty()) {
            throw new BadInputException("REEF cannot send a list to another process, and "
                    + configuration.getBoundLists().iterator().next().getFullName() + " is one; use a set or a string");
        }
        List<Binding> bindings = new ArrayList<>();
        for (ClassNode<?> type : configuration.getBoundImplementations()) {
            bindings.add(of(type, configuration.getBoundImplementation(type)));
        }
        for (ClassNode<?> type : configuration.getBoundConstructors()) {
            bindings.add(of(type, configuration.getBoundConstructor(type)));
        }
        for (ClassNode<?> type : configuration.getLegacyConstructors()) {
            String arguments = Stream.of(
                            configuration.getLegacyConstructor(type).getArgs())
                    .map(ConstructorArg::getType)
                    .collect(Collectors.joining("-"));
            bindings.add(of(type, LEGACY + arguments + ")"));
        }
        for (NamedParameterNode<?> parameter : configuration.getNamedParameters()) {
            bindings.add(of(parameter, configuration.getNamedParameter(parameter)));
        }
        for (NamedParameterNode<Set<?>> set : configuration.getBoundSets()) {
            configuration.getBoundSet(set).forEach(entry -> bindings.add(of(set, entry)));
        }
        return bindings;
    }

    /** Builds a configuration of classes on this process's class path. */
    public static Configuration build(List<Binding> bindings) {
        return build(bindings, Tang.Factory.getTang().getDefaultClassHierarchy());
    }

    public static Configuration build(List<Binding> bindings, ClassHierarchy classes) {
        ConfigurationBuilder builder = Tang.Factory.getTang().newConfigurationBuilder(classes);
        bindings.forEach(binding -> binding.addTo(builder));
        return builder.build();
    }

    /** Returns the first bindings followed by the second, which replace any for the same key but add to a set. */
    public static List<Binding> override(List<Binding> first, List<Binding> second, ClassHierarchy classes) {
        Set<String> replaced = new HashSet<>();
        for (Binding binding : second) {
            if (!(classes.getNode(binding.key) instanceof NamedParameterNode<?> parameter && parameter.isSet())) {
                replaced.add(binding.key);
            }
        }
        return Stream.concat(first.stream().filter(binding -> !replaced.contains(binding.key)), second.stream())
                .distinct()
                .toList();
    }

    public void addTo(ConfigurationBuilder builder) {
        if (value.startsWith(LEGACY) && builder.getClassHierarchy().getNode(key) instanceof ClassNode) {
            String types = value.substring(LEGACY.length(), value.length() - 1);
            builder.registerLegacyConstructor(key, types.isEmpty() ? new String[0] : types.split("-"));
        } else {
            builder.bind(key, value);
        }
    }

    private static Binding of(Node key, Object value) {
        return new Binding(key.getFullName(), value instanceof Node node ? node.getFullName() : value.toString());
    }
}
