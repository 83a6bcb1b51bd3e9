package org.atoll.core.internal.elastic;

import java.util.List;
import org.atoll.core.internal.protocol.ToDriver;

/** Where the member stands in its job. {@link ElasticMember.JobState} documents each method. */
public interface MemberStatus {
    List<String> tasks();

    boolean isChangePending();

    boolean isTerminating();

    /** Returns the tasks that are to leave at the change that is pending. */
    List<String> leavers();

    void tell(ToDriver message);
}
