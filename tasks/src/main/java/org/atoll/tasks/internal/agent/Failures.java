package org.atoll.tasks.internal.agent;

import java.util.List;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.reef.tang.exceptions.InjectionException;
import org.atoll.core.internal.errors.Causes;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.core.internal.spec.TaskSpec;
import org.atoll.operators.GroupException;
import org.atoll.operators.ViewChangedException;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.InjectedFailure;
import org.jspecify.annotations.Nullable;

/** Turns what a task has thrown into a line for the user and a kind of fault for the driver. */
final class Failures {
    private static final Logger LOG = Logger.getLogger(Failures.class.getName());
    private static final int MAX_REASON_CHARS = 2000;

    private static final Pattern FRAMEWORK =
            Pattern.compile("org\\.apache\\.reef\\.(?!examples)|org\\.atoll\\.(operators|tasks|driver\\.internal)\\.");

    private Failures() {}

    static void log(TaskSpec spec, Throwable thrown) {
        LOG.log(Level.WARNING, "Attempt " + spec.attempt() + " of " + spec.task() + " failed", thrown);
    }

    static ToDriver.Failed describe(Throwable thrown, String taskClass) {
        for (Throwable cause : Causes.of(thrown)) {
            if (cause instanceof BadInputException) {
                return failed(ToDriver.Fault.BAD_INPUT, cause.getMessage());
            } else if (cause instanceof InjectedFailure) {
                return failed(ToDriver.Fault.INJECTED, "injected failure: " + cause.getMessage());
            } else if (cause instanceof ViewChangedException) {
                return failed(
                        ToDriver.Fault.VIEW_CHANGED,
                        "ViewChangedException: " + cause.getMessage()
                                + ". To carry on after that, make the call in a step of Elastic,"
                                + " or catch it and call Group.rejoin()");
            } else if (cause instanceof GroupException && !(cause.getCause() instanceof BadInputException)) {
                return failed(ToDriver.Fault.FATAL, cause.getMessage());
            }
        }
        Throwable root = Causes.root(thrown);
        // Tang wraps what a constructor throws in a page of text that says nothing about the cause.
        boolean rootAlone = thrown instanceof InjectionException || root.equals(thrown);
        String reason = shorten(rootAlone ? root.toString() : thrown + ", caused by " + root)
                + usersFrame(root, taskClass).map(frame -> ", at " + frame).orElse("");
        return new ToDriver.Failed(
                ToDriver.Fault.ERROR, root instanceof OutOfMemoryError ? reason + "; raise --memory" : reason);
    }

    /** Returns the innermost frame in the task's own package, or else the innermost in any code of the user's. */
    private static Optional<String> usersFrame(Throwable thrown, String taskClass) {
        String taskPackage = taskClass.substring(0, taskClass.lastIndexOf('.') + 1);
        List<StackTraceElement> frames = Stream.of(thrown.getStackTrace())
                .filter(frame -> frame.getModuleName() == null
                        && !FRAMEWORK.matcher(frame.getClassName()).lookingAt())
                .toList();
        return frames.stream()
                .filter(frame -> frame.getClassName().startsWith(taskPackage))
                .findFirst()
                .or(frames.stream()::findFirst)
                .map(StackTraceElement::toString);
    }

    private static ToDriver.Failed failed(ToDriver.Fault fault, @Nullable String reason) {
        return new ToDriver.Failed(fault, shorten(String.valueOf(reason)));
    }

    private static String shorten(String text) {
        return text.length() <= MAX_REASON_CHARS ? text : text.substring(0, MAX_REASON_CHARS) + "...";
    }
}
