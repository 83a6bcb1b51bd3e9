package org.atoll.parameters;

import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;

/**
 * The parameters of {@code Job.inputFile} whose files a checkpoint does not depend on, as class names with commas.
 */
@NamedParameter(
        doc = "The parameters whose input files a checkpoint does not depend on, with commas.",
        short_name = "atoll_checkpoint_any_files",
        default_value = "")
public final class CheckpointAnyFiles implements Name<String> {
    private CheckpointAnyFiles() {}
}
