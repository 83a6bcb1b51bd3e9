package org.atoll.parameters;

import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;

/** The folder for checkpoints, on any Hadoop file system; empty for none. */
@NamedParameter(
        doc = "The folder for checkpoints, on any Hadoop file system; empty for none.",
        short_name = "atoll_checkpoint",
        default_value = "")
public final class CheckpointDirectory implements Name<String> {
    private CheckpointDirectory() {}
}
