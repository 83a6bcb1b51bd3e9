package org.atoll.tasks.internal.agent;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.reef.io.network.group.api.GroupChanges;
import org.apache.reef.io.network.group.api.operators.Broadcast;
import org.apache.reef.io.network.group.api.operators.Gather;
import org.apache.reef.io.network.group.api.operators.Reduce;
import org.apache.reef.io.network.group.api.operators.Scatter;
import org.apache.reef.io.network.group.impl.driver.TopologySimpleNode;
import org.apache.reef.io.network.util.StringIdentifierFactory;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.wake.Identifier;
import org.atoll.core.internal.collective.Participants;
import org.atoll.core.internal.control.Replies;
import org.atoll.core.internal.protocol.ToDriver;
import org.atoll.core.internal.view.View;
import org.atoll.operators.internal.named.Handles;
import org.atoll.operators.internal.named.NamedGroup;
import org.atoll.tasks.ElasticGroup;

/** A named group under REEF's client interface: its operators, and the calls that concern its topology. */
final class GroupClient extends Handles implements ElasticGroup {
    private final Agent agent;
    private final NamedGroup group;

    GroupClient(Agent agent, NamedGroup group, Class<? extends Name<String>> name) {
        super(group, name);
        this.agent = agent;
        this.group = group;
    }

    @Override
    public List<String> contributors() {
        agent.partialResults.askedForContributors();
        return group.contributors();
    }

    @Override
    public GroupChanges getTopologyChanges() {
        boolean exist = agent.hasChanged(group.spec().name());
        agent.partialResults.askedForChanges();
        return () -> exist;
    }

    /**
     * Updates every group that this thread drives, in one step. A newcomer admitted to only one of two groups would
     * wait in the other for an update that its absence from the first keeps from coming.
     */
    @Override
    public void updateTopology() {
        agent.partialResults.updatesTopology();
        if (agent.hasChanged(group.spec().name())) {
            Replies.unchecked(() -> {
                // Asking for the members makes this thread the group's caller, and waits until the task is a member.
                group.members();
                Map<String, Long> nextOperations = new HashMap<>();
                for (NamedGroup each : agent.namedGroups.values()) {
                    each.nextOperation()
                            .ifPresent(next -> nextOperations.put(each.spec().name(), next));
                }
                return agent.updates.ask(
                        agent.link, new ToDriver.Update(group.spec().name(), nextOperations));
            });
        }
    }

    @Override
    public List<Identifier> getActiveSlaveTasks() {
        StringIdentifierFactory identifiers = new StringIdentifierFactory();
        return Replies.unchecked(group::members).stream()
                .filter(task -> !task.equals(agent.spec.task()))
                .sorted()
                .map(identifiers::getNewInstance)
                .collect(Collectors.toCollection(ArrayList::new));
    }

    @Override
    public TopologySimpleNode getTopologySimpleNodeRoot() {
        View view = Replies.unchecked(group::membersView);
        List<TopologySimpleNode> nodes =
                view.tasks().stream().map(TopologySimpleNode::new).toList();
        List<Integer> parents = Participants.parents(view, group.spec().topology());
        for (int rank = 1; rank < nodes.size(); rank++) {
            nodes.get(parents.get(rank)).addChild(nodes.get(rank));
        }
        return nodes.get(0);
    }

    @Override
    public Broadcast.Sender<?> getBroadcastSender(Class<? extends Name<String>> operator) {
        return broadcastSender(operator);
    }

    @Override
    public Broadcast.Receiver<?> getBroadcastReceiver(Class<? extends Name<String>> operator) {
        return broadcastReceiver(operator);
    }

    @Override
    public Reduce.Sender<?> getReduceSender(Class<? extends Name<String>> operator) {
        return reduceSender(operator);
    }

    @Override
    public Reduce.Receiver<?> getReduceReceiver(Class<? extends Name<String>> operator) {
        return reduceReceiver(operator);
    }

    @Override
    public Scatter.Sender<?> getScatterSender(Class<? extends Name<String>> operator) {
        return scatterSender(operator);
    }

    @Override
    public Scatter.Receiver<?> getScatterReceiver(Class<? extends Name<String>> operator) {
        return scatterReceiver(operator);
    }

    @Override
    public Gather.Sender<?> getGatherSender(Class<? extends Name<String>> operator) {
        return gatherSender(operator);
    }

    @Override
    public Gather.Receiver<?> getGatherReceiver(Class<? extends Name<String>> operator) {
        return gatherReceiver(operator);
    }
}
