package org.atoll.parameters;

import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;

/**
 * Whether a checkpoint resumes whatever the bytes of the input are. It is for a program whose state does not depend on
 * them, or whose own identity says how it does.
 */
@NamedParameter(
        doc = "Whether a checkpoint resumes whatever the bytes of the input are.",
        short_name = "atoll_checkpoint_any_input",
        default_value = "false")
public final class CheckpointAnyInput implements Name<Boolean> {
    private CheckpointAnyInput() {}
}
