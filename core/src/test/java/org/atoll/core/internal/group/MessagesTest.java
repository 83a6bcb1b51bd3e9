package org.atoll.core.internal.group;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.atoll.core.internal.transport.CreditLimits;
import org.atoll.core.internal.transport.Peers;
import org.atoll.operators.Group;
import org.atoll.operators.GroupException;
import org.atoll.operators.Slice;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Messages with tags, and collectives on bytes and objects of any length. */
@Timeout(60)
class MessagesTest {
    private Peers peers;
    private Team team;

    private record Vote(String name, Map<String, Integer> counts) implements Serializable {}

    @BeforeEach
    void start() throws IOException {
        peers = new Peers(3, "tcp", Duration.ofSeconds(60));
        team = new Team(peers, 3);
    }

    @AfterEach
    void stop() {
        team.close();
        peers.close();
    }

    @Test
    void aMessagePassesOtherTagsAndCollectivesButNotItsOwnTag() throws Exception {
        team.run(group -> {
            byte[] huge = new byte[(9 << 20) + 3];
            new Random(1).nextBytes(huge);
            if (group.rank() == 0) {
                CompletableFuture<Void> unread = group.async().send(huge, 1, 1);
                group.send(new byte[] {4}, 1, 1);
                group.send(new byte[] {5}, 1, 2);
                group.barrier();
                unread.join();
                return;
            }
            group.barrier();
            if (group.rank() == 1) {
                byte[] one = new byte[1];
                byte[] copy = new byte[huge.length];
                group.receive(one, 0, 2);
                assertThat(one).containsExactly(5);
                group.receive(copy, 0, 1);
                assertThat(Arrays.mismatch(copy, huge)).isEqualTo(-1);
                group.receive(one, 0, 1);
                assertThat(one).containsExactly(4);
            }
        });
    }

    /** Each sender's messages come to several times its credit. */
    @Test
    void sendersWaitForASlowReceiverWhichGetsEachOnesMessagesInOrder() throws Exception {
        int messages = 1500;
        int longs = 1024;
        List<Future<?>> senders = Stream.of(1, 2)
                .<Future<?>>map(rank -> team.start(rank, group -> {
                    long[] message = new long[longs];
                    for (message[0] = 0; message[0] < messages; message[0]++) {
                        message[longs - 1] = rank;
                        group.send(message, 0, 7);
                    }
                }))
                .toList();
        Group group = team.group(0);
        CompletableFuture<Integer> otherTag = group.async().receive(new int[0], 1, 8);
        long credit = CreditLimits.DEFAULT.window(3);
        while (team.group(0).progress().bytesReceived() < credit * 3 / 2) {
            Thread.sleep(1);
        }
        Thread.sleep(100);
        assertThat(team.group(0).progress().bytesReceived()).isLessThanOrEqualTo(2 * credit);
        assertThat(senders).noneMatch(Future::isDone);

        long[] next = new long[3];
        long[] message = new long[longs];
        for (int i = 0; i < 2 * messages; i++) {
            int from = group.receive(message, Group.ANY_MEMBER, 7);
            assertThat(message[longs - 1]).isEqualTo(from);
            assertThat(message[0]).isEqualTo(next[from]++);
        }
        assertThat(otherTag).isNotDone();
    }

    @Test
    void theHalfOfACallThatNamesNoMemberDoesNothing() throws Exception {
        team.run(group -> {
            int rank = group.rank();
            int before = rank == 0 ? Group.NO_MEMBER : rank - 1;
            int after = rank == 2 ? Group.NO_MEMBER : rank + 1;
            int[] mine = {rank};
            int[][] halos = {{-7}, {-7}, {-7}, {-7}, {-7}};
            group.sendReceive(mine, after, halos[0], before);
            group.receive(halos[1], before);
            group.send(mine, after);
            assertThat(group.receive(halos[2], before, 1)).isEqualTo(before);
            group.send(mine, after, 1);
            CompletableFuture<Integer> sender = group.async().receive(halos[3], before, 2);
            group.async().send(mine, after, 2).join();
            assertThat(sender.join()).isEqualTo(before);
            group.sendReceive(mine, Group.NO_MEMBER, halos[4], Group.NO_MEMBER);

            int[] expected = {rank == 0 ? -7 : before};
            assertThat(halos).isDeepEqualTo(new int[][] {expected, expected, expected, expected, {-7}});
            assertThatThrownBy(() -> group.send(mine, -1)).hasMessageContaining("has no rank -1");
            group.barrier();
        });
    }

    @Test
    void onlyTheSenderKnowsTheLengthOfItsBytes() throws Exception {
        List<byte[]> all =
                List.of(new byte[] {1, 2, 3}, new byte[0], "x".repeat(70_001).getBytes(StandardCharsets.UTF_8));
        team.run(group -> {
            byte[] mine = all.get(group.rank());
            for (int root = 0; root < 3; root++) {
                assertThat(group.broadcastBytes(root == group.rank() ? mine : null, root))
                        .isEqualTo(all.get(root));
                assertThat(group.gatherBytes(mine, root))
                        .containsExactlyElementsOf(root == group.rank() ? all : List.of());
            }
            assertThat(group.allGatherBytes(mine)).containsExactlyElementsOf(all);
        });
    }

    @Test
    void eachPairExchangesBytesOfItsOwnLength() throws Exception {
        team.run(group -> {
            int rank = group.rank();
            assertThatThrownBy(() -> group.allToAllBytes(List.of(new byte[1])))
                    .hasMessageContaining("one entry for each rank, but has 1");
            assertThat(group.allToAllBytes(List.of(letter(rank, 0), letter(rank, 1), letter(rank, 2))))
                    .containsExactly(letter(0, rank), letter(1, rank), letter(2, rank));
            assertThat(group.allToAllObjects(List.of(rank + ">0", rank + ">1", rank + ">2")))
                    .containsExactly("0>" + rank, "1>" + rank, "2>" + rank);
        });
    }

    private static byte[] letter(int from, int to) {
        byte[] bytes = new byte[from * (to * 300_000 + 1)];
        new Random(3L * from + to).nextBytes(bytes);
        return bytes;
    }

    @Test
    void objectsTravelAsCopies() throws Exception {
        List<Vote> votes = Stream.of(0, 1, 2)
                .map(rank -> new Vote("v" + rank, Map.of("k", rank)))
                .toList();
        team.run(group -> {
            Vote mine = votes.get(group.rank());
            assertThatThrownBy(() -> group.allGatherObjects(new Object())).hasMessageContaining("must be Serializable");
            assertThat(group.broadcastObject(mine, 2)).isEqualTo(votes.get(2)).isNotSameAs(mine);
            assertThat(group.gatherObjects(mine, 1)).isEqualTo(group.rank() == 1 ? votes : List.of());
            assertThat(group.allGatherObjects(mine)).isEqualTo(votes);
        });
    }

    @Test
    void aDeclaredLengthPastTheLimitIsRefusedBeforeAnythingIsAllocated() {
        Scope root = team.group(1).scope();
        Slice<int[]> length = Slice.of(new int[] {Group.MAX_BYTES + 1});
        team.group(0).rank();
        team.group(2).rank();
        team.group(1).run(Collectives.broadcast(root, Signature.Kind.BROADCAST_BYTES, length, 1));
        assertThatThrownBy(() -> team.group(0).broadcastBytes(null, 1))
                .isInstanceOf(GroupException.class)
                .hasMessageContaining("1073741825 bytes of task-1");
    }

    @Test
    void anObjectThatDeclaresAHugeArrayIsRefused() throws Exception {
        ByteArrayOutputStream stream = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(stream)) {
            out.writeObject(new long[0]);
        }
        byte[] damaged = stream.toByteArray();
        ByteBuffer.wrap(damaged).putInt(damaged.length - Integer.BYTES, 1 << 30);
        team.run(group -> {
            if (group.rank() == 0) {
                group.broadcastBytes(damaged, 0);
            } else {
                assertThatThrownBy(() -> group.broadcastObject(null, 0)).hasMessageContaining("REJECTED");
            }
        });
    }
}
