package org.atoll.driver.internal.plan;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.reef.tang.Configuration;
import org.apache.reef.tang.Injector;
import org.apache.reef.tang.JavaClassHierarchy;
import org.apache.reef.tang.Tang;
import org.apache.reef.tang.annotations.NamedParameter;
import org.apache.reef.tang.exceptions.BindException;
import org.apache.reef.tang.exceptions.ClassHierarchyException;
import org.apache.reef.tang.implementation.InjectionPlan;
import org.apache.reef.tang.types.NamedParameterNode;
import org.atoll.tasks.BadInputException;

/**
 * Finds a named parameter by its {@code short_name}, or else by its class's simple name. Tang has no list of all
 * parameters, so the candidates are those that the job's classes have injected or declare, and then Atoll's own.
 */
final class ShortNames {
    private final List<String> roots;
    private final JavaClassHierarchy classes;

    /** The roots are the names of the classes that Tang is to make. */
    ShortNames(List<String> roots, JavaClassHierarchy classes) {
        this.roots = roots;
        this.classes = classes;
    }

    /**
     * Returns the name of the class that a key means; the key itself if it is one, or if nothing goes by it.
     *
     * @param bound chooses the implementations whose parameters count too
     * @throws BadInputException if the key means more than one
     */
    String resolve(String key, Supplier<Configuration> bound) {
        if (load(key).isPresent()) {
            return key;
        }
        Set<Class<?>> programs = programs(bound.get());
        return find(key, programs, ShortNames::shortName)
                .or(() -> find(key, programs, Class::getSimpleName))
                .or(() -> find(key, AtollParameters.ALL, ShortNames::shortName))
                .or(() -> find(key, AtollParameters.ALL, Class::getSimpleName))
                .orElse(key);
    }

    private static Optional<String> find(
            String key, Collection<? extends Class<?>> parameters, Function<Class<?>, String> naming) {
        List<String> found = parameters.stream()
                .filter(parameter -> !key.isEmpty() && naming.apply(parameter).equals(key))
                .map(Class::getName)
                .sorted()
                .toList();
        if (found.size() > 1) {
            throw new BadInputException(
                    "The name '" + key + "' could mean " + String.join(" or ", found) + "; give the full name.");
        }
        return found.stream().findFirst();
    }

    private static String shortName(Class<?> parameter) {
        return parameter.getAnnotation(NamedParameter.class).short_name();
    }

    private Set<Class<?>> programs(Configuration bound) {
        Set<Class<?>> found = new HashSet<>();
        Injector injector = Tang.Factory.getTang().newInjector(bound);
        for (String root : roots) {
            try {
                found.addAll(List.of(classes.classForName(root).getNestHost().getNestMembers()));
                collect(injector.getInjectionPlan(root), found);
            } catch (ClassNotFoundException | LinkageError e) {
                throw new BadInputException(
                        "Cannot load the class " + root + " (" + e + "); check its name, and --jar", e);
            } catch (BindException | ClassHierarchyException | IllegalStateException e) {
                throw new BadInputException("Cannot make " + root + ": " + e.getMessage(), e);
            }
        }
        // Atoll's and REEF's own classes have parameters injected that are not for users.
        found.removeIf(type -> !type.isAnnotationPresent(NamedParameter.class)
                || type.getName()
                        .matches("org\\.atoll\\.(tasks|operators)\\..*|org\\.apache\\.reef\\.(runtime|wake)\\..*")
                || AtollParameters.ALL.contains(type));
        return found;
    }

    private void collect(InjectionPlan<?> plan, Set<Class<?>> found) throws ClassNotFoundException {
        if (plan.getNode() instanceof NamedParameterNode<?> parameter) {
            found.add(classes.classForName(parameter.getFullName()));
        }
        for (InjectionPlan<?> child : plan.getChildren()) {
            collect(child, found);
        }
    }

    private Optional<Class<?>> load(String name) {
        try {
            return Optional.of(classes.classForName(name));
        } catch (ClassNotFoundException | LinkageError e) {
            return Optional.empty();
        }
    }
}
