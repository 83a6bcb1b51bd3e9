package org.atoll.driver.command.internal;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.atoll.driver.JobEvent;
import org.atoll.driver.internal.events.LoggedEvent;
import org.atoll.driver.internal.folder.OwnerOnly;

/** Tells the user what happens to a job's tasks, in a line an event. */
public final class EventPrinter implements Consumer<JobEvent> {
    private static final int MAX_NAMES = 8;

    private final Consumer<String> out;
    private final Consumer<String> err;
    private List<String> members = List.of();
    private boolean driverSeen;

    /** Only what tasks print on their standard output goes to {@code out}. */
    public EventPrinter(Consumer<String> out, Consumer<String> err) {
        this.out = out;
        this.err = err;
    }

    /**
     * Returns the line for standard error that tells where the page is. The address holds the page's key, so it stays
     * out of a file that others can read, as a batch job's output often is.
     */
    public static String pageLine(URI page) {
        return "Live page: "
                + (errIsExposed() ? "'atoll status' has its address, since other users can read this output" : page);
    }

    private static boolean errIsExposed() {
        Path err = Path.of("/proc/self/fd/2");
        try {
            return Files.isRegularFile(err) && OwnerOnly.othersMayRead(err);
        } catch (IOException e) {
            // The file has no name any more, or this user cannot reach it by that.
            return false;
        }
    }

    @Override
    public void accept(JobEvent event) {
        if (event instanceof JobEvent.Output output) {
            (output.error() ? err : out).accept(output.line());
        } else if (event instanceof JobEvent.Warning warning) {
            err.accept("warning: " + warning.message());
        } else if (event instanceof JobEvent.TaskFailed failed && !failed.badInput()) {
            // Bad input ends the job, and its message is the command's last.
            err.accept(failed.task() + " failed in attempt " + failed.attempt() + ": "
                    + LoggedEvent.TaskFailed.headline(failed.reason()));
        } else if (event instanceof JobEvent.ViewChanged view) {
            err.accept(describe(view));
            members = view.members();
        } else if (event instanceof JobEvent.Scaled scaled) {
            err.accept("Scaling to " + count(scaled.workers(), "worker"));
        } else if (event instanceof JobEvent.DriverRunning driver) {
            if (driverSeen) {
                err.accept("A new driver has started on " + driver.host());
            }
            driverSeen = true;
        }
    }

    private String describe(JobEvent.ViewChanged view) {
        String line = "View " + view.view() + ": " + count(view.members().size(), "member");
        return members.isEmpty()
                ? line
                : line + change("without", members, view.members()) + change("now with", view.members(), members);
    }

    private static String change(String word, List<String> tasks, List<String> except) {
        List<String> changed =
                tasks.stream().filter(task -> !except.contains(task)).toList();
        if (changed.isEmpty()) {
            return "";
        }
        return ", " + word + " "
                + (changed.size() > MAX_NAMES ? count(changed.size(), "task") : String.join(" and ", changed));
    }

    private static String count(int number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
