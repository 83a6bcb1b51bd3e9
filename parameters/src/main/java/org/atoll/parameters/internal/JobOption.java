package org.atoll.parameters.internal;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a named parameter an option. The command line, the help, the check of the value and the refusal on a runtime
 * all follow from this. The parameter's {@code doc} is the sentence of the help, and its {@code default_value} the
 * default. Its type is {@code Integer}, {@code Double}, {@code String}, or {@code Boolean} for an option with no value.
 *
 * <p>Nothing searches the class path, so the driver's {@code AtollParameters} must name the class.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface JobOption {
    /** The name on the command line and in errors, such as {@code --workers}. */
    String flag();

    /** The spellings of REEF's examples, which the help leaves out. */
    String[] aliases() default {};

    Section section();

    /** Stands for the value in the help, unless that is in {@link #seconds} or {@link #oneOf} some words. */
    String label() default "N";

    /** What the help shows in place of a default that has a special meaning. */
    String shownDefault() default "";

    /** The least value of a number. */
    long min() default 0;

    /** The greatest value of a number. */
    long max() default Long.MAX_VALUE;

    /** Whether the value is a time in seconds, which must be above 0. */
    boolean seconds() default false;

    /** The words that the value may be; none allows any text. */
    String[] oneOf() default {};

    /** Where a job that sets the option is refused, and a default for it is ignored. */
    Place[] noEffectOn() default {};

    /** Tells the user what to do in those places. */
    String remedy() default "Leave it out.";
}
