package org.atoll.core.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import org.atoll.core.internal.net.Address;
import org.atoll.core.internal.view.Member;
import org.atoll.core.internal.view.View;
import org.junit.jupiter.api.Test;

/** Real multiplexers on pipes in memory, for races that sockets seldom show. */
class MultiplexerTest {
    private static final CreditLimits LIMITS = new CreditLimits(256, 256, 256, ByteBuffer::allocate);
    private static final View PAIR = new View("pair", 1, List.of(member(0), member(1)));

    private final Scheduler scheduler = new Scheduler();
    private final Queue<Peers.Report> reports = new ArrayDeque<>();

    @Test
    void anOldPipeThatEndsAsItIsReplacedCausesNoDial() {
        SimulatedNetwork network =
                new SimulatedNetwork(scheduler, new SplittableRandom(1), new SimulatedNetwork.Settings(64, 0, 10_000));
        SimulatedProcess owner = network.start(member(0), LIMITS, Peers.monitor(0, reports), () -> false);
        SimulatedProcess peer = network.start(member(1), LIMITS, Peers.monitor(1, reports), () -> false);
        List<Dial> dials = new ArrayList<>();
        Multiplexer multiplexer = new Multiplexer(member(0), LIMITS, dials::add, Peers.monitor(0, reports));
        multiplexer.channel(PAIR, 0, 0).link(1);
        multiplexer.accepted(member(1), 1, MemoryPipe.between(network, owner, peer));
        network.reset(owner, peer);
        scheduler.runUntil(() -> false, 500);

        multiplexer.accepted(member(1), 2, MemoryPipe.between(network, owner, peer));

        // The peer would take such a dial for the later connection, and drop the one that this end writes to.
        assertThat(dials).isEmpty();
        assertThat(reports).isEmpty();
    }

    @Test
    void aPipeThatBreaksWhileItsInputIsBeingReadYieldsEachWordOnce() {
        Playback playback = Playback.of(1, 2, 3);
        playback.writesFail = true;
        Link link = playback.channel.link(1);
        List<Long> words = new ArrayList<>();

        for (Window input; (input = link.input()).remaining() > 0; link.release()) {
            words.add(input.getWord());
            link.expect(1 << 20);
        }

        assertThat(words).containsExactly(1L, 2L, 3L);
    }

    @Test
    void onlyTheFirstDialAfterABrokenPipeFollowsAClose() {
        Playback playback = Playback.of(1);
        playback.channel.link(1);
        playback.writesFail = true;

        playback.multiplexer.poll(0);
        playback.multiplexer.dialFailed(playback.dials.element(), "no route", false);

        assertThat(playback.dials).extracting(Dial::followsClose).containsExactly(true, false);
    }

    /** Such a dial has only a few ticks before the peer is reported, so it must not wait. */
    @Test
    void theDialAfterASilenceFollowsNoClose() {
        Playback playback = new Playback(new byte[0]);
        playback.channel.link(1);

        for (int tick = 0; tick < Multiplexer.TICKS_PER_TIMEOUT + 2; tick++) {
            playback.multiplexer.tick();
        }

        assertThat(playback.dials).extracting(Dial::followsClose).containsExactly(false);
    }

    private static Member member(int rank) {
        return new Member("task-" + rank, 1, new Address("memory", rank));
    }
}
