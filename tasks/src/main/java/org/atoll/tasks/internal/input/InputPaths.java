package org.atoll.tasks.internal.input;

import java.util.List;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.atoll.core.internal.json.Json;

/** The files, folders and globs of a job's input, so that a task can keep its output out of them. */
public record InputPaths(List<String> paths) {
    /** Carries them from the client to the tasks. */
    @NamedParameter(doc = "The paths of the input, as JSON.", default_value = "{\"paths\":[]}")
    public static final class Encoded implements Name<String> {
        private Encoded() {}
    }

    public static InputPaths decode(String json) {
        return Json.read(json, InputPaths.class);
    }
}
