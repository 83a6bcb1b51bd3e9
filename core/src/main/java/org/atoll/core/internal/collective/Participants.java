package org.atoll.core.internal.collective;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.atoll.core.internal.topology.Topology;
import org.atoll.core.internal.topology.Tree;
import org.atoll.core.internal.transport.Window;
import org.atoll.core.internal.view.View;
import org.atoll.operators.Slice;

/**
 * The members of a view that take part in an operation, as one of them sees them: its place in a ring and in trees.
 * Both follow from the view and the topology alone. Unless the user has chosen a shape, the tasks of one host are kept
 * together, so that a payload enters each host once.
 */
public final class Participants {
    /** Small enough to stay in a core's cache between two steps, and large enough to hide the cost of a step. */
    public static final int CHUNK_BYTES = 512 << 10;

    /** Between hosts the link sets the pace, and each level of a tree adds one chunk's time. */
    private static final int CHUNK_DIVISOR_BETWEEN_HOSTS = 8;

    /** With its headers, a whole chunk would just overflow four TLS records, and the kernel's packet of 64 KiB. */
    private static final int PARTS_PER_HEADROOM = 64;

    /** Between hosts, a ring has so many chunks under way, so that a link is not idle while one of them travels. */
    private static final int CHUNKS_IN_FLIGHT = 4;

    /** Up to so many members, sending to all the others costs less than the hops that it saves between hosts. */
    private static final int MAX_DIRECT_MEMBERS = 8;

    /** Between hosts, a member that deals with every other has so many of them under way. */
    static final int PARTNERS_AT_ONCE = 16;

    /** A member's neighbours in a tree, by rank. The root's parent is {@link Tree#NO_PARENT}. */
    public record Node(int parent, int[] children) {
        public boolean isRoot() {
            return parent == Tree.NO_PARENT;
        }
    }

    final Topology topology;
    final int rank;
    public final int chunkBytes;
    private final View view;
    private final int[] ranks;

    /** The ranks on each host, in the order of each host's lowest. */
    private final List<int[]> hosts;

    private final boolean adaptive;
    private final int[] ring;
    private final int position;

    /** Takes the ranks in rising order. All members must agree on the chunk, which is a whole number of words. */
    public Participants(View view, int[] ranks, int rank, Topology topology, int chunkBytes) {
        this.view = view;
        this.ranks = ranks;
        this.rank = rank;
        this.topology = topology;
        this.chunkBytes = chunkBytes;
        hosts = Arrays.stream(ranks)
                .boxed()
                .collect(Collectors.groupingBy(
                        each -> view.members().get(each).address().host(), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(host -> host.stream().mapToInt(each -> each).toArray())
                .toList();
        adaptive = topology.kind() == Topology.Kind.AUTO && topology.fanout() == 0;
        ring = adaptive ? hosts.stream().flatMapToInt(Arrays::stream).toArray() : ranks;
        position = indexOf(ring, rank);
    }

    /** Returns each member's parent, by rank, in the tree that a short broadcast from rank 0 takes. */
    public static List<Integer> parents(View view, Topology topology) {
        Participants all =
                new Participants(view, IntStream.range(0, view.size()).toArray(), 0, topology, CHUNK_BYTES);
        return all.ranks().mapToObj(member -> all.tree(0, member).parent()).toList();
    }

    public int size() {
        return ranks.length;
    }

    public IntStream ranks() {
        return Arrays.stream(ranks);
    }

    /** Returns the lowest rank. */
    public int first() {
        return ranks[0];
    }

    /** Returns this member's own rank. */
    public int rank() {
        return rank;
    }

    /** Returns whether a payload is a chunk or more, and so may take another tree than a short one. */
    public boolean isLong(Slice<?> values) {
        return ElementType.bytes(values) >= treeChunkBytes();
    }

    /** Returns a member's place in the tree for short or whole messages. */
    public Node tree(int root, int member) {
        return node(root, member, topology.tree(size(), 0).fanout());
    }

    /** Returns a member's place in the flat tree, whose root has its children in rank order. */
    public Node star(int root, int member) {
        return member == root
                ? new Node(Tree.NO_PARENT, ranks().filter(each -> each != root).toArray())
                : new Node(root, new int[0]);
    }

    /** Returns this member's place in the tree for a payload. */
    Node tree(int root, Slice<?> values) {
        return node(root, rank, fanout(values));
    }

    /** Returns the fan-out of the tree for a payload. The longer the pipeline, the less depth matters. */
    public int fanout(Slice<?> values) {
        if (!adaptive || !isLong(values)) {
            return topology.tree(size(), 0).fanout();
        }
        return ElementType.bytes(values) / treeChunkBytes() >= size() ? 1 : 2;
    }

    /** Returns whether all share a host, and the user has chosen no shape. */
    public boolean isAdaptiveOnOneHost() {
        return adaptive && hosts.size() == 1;
    }

    /** Returns whether a message may have to wait for a network. */
    boolean spansHosts() {
        return hosts.size() > 1;
    }

    /** Returns whether each member should send to every other, in place of a ring or a relay. */
    boolean prefersDirect() {
        return spansHosts() && topology.kind() == Topology.Kind.AUTO && size() <= MAX_DIRECT_MEMBERS;
    }

    /** Returns how many rounds of a ring are under way at once. */
    int roundsInFlight() {
        return spansHosts() ? CHUNKS_IN_FLIGHT : 1;
    }

    /** For a schedule that has a stage for each member, connects to the partners of several stages at once. */
    void connectAhead(ScheduleStep<?> step, int stage, IntUnaryOperator partnerOfStage) {
        if (spansHosts() && stage % PARTNERS_AT_ONCE == 0) {
            for (int later = stage; later < Math.min(size(), stage + PARTNERS_AT_ONCE); later++) {
                int partner = partnerOfStage.applyAsInt(later);
                if (partner != rank) {
                    step.connect(partner);
                }
            }
        }
    }

    /** Returns the payload of one step on a tree. */
    int treeStepBytes() {
        int chunk = treeChunkBytes();
        return spansHosts() ? chunk - (chunk / PARTS_PER_HEADROOM & -Window.WORD_BYTES) : chunk;
    }

    private int treeChunkBytes() {
        int divided = Math.max(Window.WORD_BYTES, chunkBytes / CHUNK_DIVISOR_BETWEEN_HOSTS & -Window.WORD_BYTES);
        return spansHosts() ? divided : chunkBytes;
    }

    /** Returns the position in the ring that is so many places on from this member's, either way. */
    int position(int places) {
        return Math.floorMod(position + places, ring.length);
    }

    /** Returns the rank at that position. */
    int around(int places) {
        return ring[position(places)];
    }

    /** Returns the rank of a participant, counted in the order of the ranks and not along the ring. */
    int rankAt(int index) {
        return ranks[index];
    }

    /** Returns this member's place in that order. */
    int index() {
        return Arrays.binarySearch(ranks, rank);
    }

    /** Returns whether the algorithms should work within each host first, and then between the hosts. */
    boolean isHierarchical() {
        return adaptive && hosts.size() > 1 && hosts.size() < size();
    }

    /** Returns those on this member's host. */
    Participants local() {
        return new Participants(view, hostOf(rank), rank, topology, chunkBytes);
    }

    /** Returns the lowest rank of each host. */
    Participants leaders() {
        return new Participants(view, leaders(ranks[0]), rank, topology, chunkBytes);
    }

    private Node node(int root, int member, int fanout) {
        if (fanout == 1 || !isHierarchical()) {
            return node(ring, root, member, fanout);
        }
        int[] host = hostOf(member);
        int leader = leader(host, root);
        Node inner = node(host, leader, member, fanout);
        if (member != leader) {
            return inner;
        }
        Node outer = node(leaders(root), root, member, fanout);
        return new Node(
                outer.parent,
                IntStream.concat(Arrays.stream(outer.children), Arrays.stream(inner.children))
                        .toArray());
    }

    private static Node node(int[] members, int root, int member, int fanout) {
        Tree tree = new Tree(members.length, indexOf(members, root), fanout);
        int index = indexOf(members, member);
        int[] children = new int[tree.childCount(index)];
        for (int i = 0; i < children.length; i++) {
            children[i] = members[tree.child(index, i)];
        }
        return new Node(member == root ? Tree.NO_PARENT : members[tree.parent(index)], children);
    }

    private int[] hostOf(int member) {
        return hosts.stream()
                .filter(host -> indexOf(host, member) >= 0)
                .findFirst()
                .orElseThrow();
    }

    private int[] leaders(int root) {
        return hosts.stream().mapToInt(host -> leader(host, root)).toArray();
    }

    private static int leader(int[] host, int root) {
        return indexOf(host, root) >= 0 ? root : host[0];
    }

    private static int indexOf(int[] members, int member) {
        int index = members.length - 1;
        while (index >= 0 && members[index] != member) {
            index--;
        }
        return index;
    }
}
