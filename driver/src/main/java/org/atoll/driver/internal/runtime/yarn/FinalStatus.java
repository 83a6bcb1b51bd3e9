package org.atoll.driver.internal.runtime.yarn;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.atoll.core.internal.membership.Outcome;

/** An outcome as YARN's final status and diagnostics, and back: all that is left of a job that nobody followed. */
final class FinalStatus {
    private static final String BAD_INPUT = "Bad input: ";
    /** The ResourceManager keeps every application's diagnostics in memory. */
    private static final int MAX_CHARS = 8192;

    /** How YARN's own account begins, which goes on for pages. */
    private static final Pattern DRIVER_DEATH =
            Pattern.compile("^Application \\S+ failed .* exited with +exitCode: (-?\\d{1,9})"
                    + "\\s+(Failing this attempt\\.Diagnostics: )?");

    /** REEF's account of an exception that ended the driver, up to the first line of the stack trace. */
    private static final Pattern DRIVER_EXCEPTION =
            Pattern.compile("^Application failed due to:\\R(?s:.*?)\\RWith stack trace:\\R(.*)");

    private FinalStatus() {}

    static FinalApplicationStatus status(Outcome outcome) {
        return switch (outcome.kind()) {
            case SUCCEEDED -> FinalApplicationStatus.SUCCEEDED;
            case FAILED, BAD_INPUT -> FinalApplicationStatus.FAILED;
            case KILLED -> FinalApplicationStatus.KILLED;
        };
    }

    static String diagnostics(Outcome outcome) {
        String text = (outcome.kind() == Outcome.Kind.BAD_INPUT ? BAD_INPUT : "") + outcome.message();
        return text.substring(0, Math.min(text.length(), MAX_CHARS));
    }

    static Outcome outcome(FinalApplicationStatus status, String diagnostics) {
        String text = diagnostics.strip();
        if (status == FinalApplicationStatus.SUCCEEDED) {
            return Outcome.of(Outcome.Kind.SUCCEEDED, "");
        } else if (status == FinalApplicationStatus.KILLED) {
            return Outcome.of(Outcome.Kind.KILLED, text);
        } else if (text.startsWith(BAD_INPUT)) {
            return Outcome.of(Outcome.Kind.BAD_INPUT, text.substring(BAD_INPUT.length()));
        }
        Matcher death = DRIVER_DEATH.matcher(text);
        if (death.find()) {
            String cause = new ContainerExit(Integer.parseInt(death.group(1)), text.substring(death.end())).explain("");
            return Outcome.of(Outcome.Kind.FAILED, "The job's driver died in its last attempt: " + cause);
        }
        Matcher thrown = DRIVER_EXCEPTION.matcher(text);
        if (thrown.find()) {
            return Outcome.of(Outcome.Kind.FAILED, "The job's driver threw " + thrown.group(1) + "; its log has more");
        }
        return Outcome.of(Outcome.Kind.FAILED, text);
    }
}
