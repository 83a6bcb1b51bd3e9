package org.atoll.tasks;

import org.apache.reef.io.network.group.api.task.GroupCommClient;
import org.apache.reef.tang.annotations.Name;

/** REEF's {@link GroupCommClient}, typed to give Atoll's groups. A task can have either injected. */
public interface ElasticGroups extends GroupCommClient {
    @Override
    ElasticGroup getCommunicationGroup(Class<? extends Name<String>> groupName);
}
