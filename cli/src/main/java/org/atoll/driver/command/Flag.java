package org.atoll.driver.command;

import java.lang.reflect.ParameterizedType;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.atoll.driver.Job;
import org.atoll.parameters.internal.JobOption;
import org.atoll.parameters.internal.Section;
import org.atoll.tasks.BadInputException;
import picocli.CommandLine.Model.OptionSpec;

/**
 * An option of jobs on one command line.
 *
 * @param option holds the value, once picocli has parsed that line
 * @param setter gives a job one value
 */
record Flag<T>(Section section, OptionSpec option, Class<T> type, BiConsumer<Job, T> setter) {
    /** Gives a job the two sides of {@code NAME=VALUE}. */
    interface PairSetter {
        void set(Job job, String name, String value);
    }

    /** Returns the option that a named parameter declares with its {@link JobOption}. */
    static Flag<?> of(Class<? extends Name<?>> parameter) {
        JobOption declared = parameter.getAnnotation(JobOption.class);
        NamedParameter named = parameter.getAnnotation(NamedParameter.class);
        Class<?> type =
                (Class<?>) ((ParameterizedType) parameter.getGenericInterfaces()[0]).getActualTypeArguments()[0];
        String label = declared.oneOf().length > 0
                ? String.join("|", declared.oneOf())
                : declared.seconds() ? "SECONDS" : declared.label();
        String shown = declared.shownDefault().isEmpty() ? named.default_value() : declared.shownDefault();
        String help = shown.isEmpty() || type == Boolean.class
                ? named.doc()
                : named.doc().replaceFirst("\\.$", "") + " (default: " + shown + ").";
        String[] names = Stream.concat(Stream.of(declared.flag()), Stream.of(declared.aliases()))
                .toArray(String[]::new);
        OptionSpec option = OptionSpec.builder(names)
                .paramLabel(label)
                .description(help)
                .type(type)
                .build();
        return new Flag<>(
                declared.section(), option, type, (job, value) -> job.set(parameter.getName(), value.toString()));
    }

    static <T> Flag<T> single(
            Section section, String name, String label, Class<T> type, String help, BiConsumer<Job, T> setter) {
        OptionSpec option = OptionSpec.builder(name)
                .paramLabel(label)
                .description(help)
                .type(type)
                .build();
        return new Flag<>(section, option, type, setter);
    }

    static Flag<String> text(Section section, String name, String label, String help, BiConsumer<Job, String> setter) {
        return single(section, name, label, String.class, help, setter);
    }

    static Flag<Boolean> toggle(Section section, String name, String help, BiConsumer<Job, Boolean> setter) {
        return single(section, name, "", Boolean.class, help, setter);
    }

    static Flag<String> repeated(
            Section section, String name, String label, String help, BiConsumer<Job, String> setter) {
        OptionSpec option = OptionSpec.builder(name)
                .paramLabel(label)
                .description(help + " Repeatable.")
                .type(List.class)
                .auxiliaryTypes(String.class)
                .build();
        return new Flag<>(section, option, String.class, setter);
    }

    static Flag<String> pairs(Section section, String name, String label, String help, PairSetter setter) {
        return repeated(section, name, label, help, (job, pair) -> {
            int equals = pair.indexOf('=');
            if (equals < 1 || pair.startsWith("-")) {
                throw new BadInputException(name + " takes " + label + ", not '" + pair + "'.");
            }
            setter.set(job, pair.substring(0, equals), pair.substring(equals + 1));
        });
    }

    String name() {
        return option.longestName();
    }

    /** Returns what the command line or a default has given; nothing if neither has. */
    Stream<T> values() {
        Object value = option.getValue();
        return (value instanceof List<?> list ? list.stream() : Stream.ofNullable(value)).map(type::cast);
    }

    void applyTo(Job job) {
        values().forEach(value -> setter.accept(job, value));
    }
}
