package org.atoll.parameters;

import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.atoll.parameters.internal.JobOption;
import org.atoll.parameters.internal.Section;

/** Which connections are encrypted: auto, for all that leave a host; always; or never. */
@NamedParameter(
        doc = "Which connections use TLS; auto means those between hosts.",
        short_name = "atoll_encrypt",
        default_value = "auto")
@JobOption(
        flag = "--encrypt",
        section = Section.NETWORK,
        oneOf = {"auto", "always", "never"})
public final class Encrypt implements Name<String> {
    private Encrypt() {}
}
