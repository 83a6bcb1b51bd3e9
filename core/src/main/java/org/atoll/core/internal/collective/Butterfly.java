package org.atoll.core.internal.collective;

/**
 * Recursive doubling for links with latency. A round does the work of two swaps: blocks of four members send to each
 * other, and each member combines the four values as the swaps would. So it gives the same bits in half the hops, for
 * half as many messages again.
 *
 * <p>A member past the largest power of two is an extra of a lower one. It sends to that member's whole block in the
 * first round, and hears from its whole block in the last, so it costs no hop.
 */
final class Butterfly<A> implements Schedule.Body<A> {
    private static final int RADIX_BITS = 2;
    private static final int RADIX = 1 << RADIX_BITS;

    /** One for each member of a block, and then one for each member's extra. */
    static final int SLOTS = 2 * RADIX;

    /** A member's present value, and numbered slots for those that it combines. */
    interface Operands<A> {
        void send(ScheduleStep<A> step, int rank);

        void receive(ScheduleStep<A> step, int rank, int slot);

        /** Puts the present value into a slot. */
        void store(ScheduleStep<A> step, int slot);

        void combine(ScheduleStep<A> step, int target, int source);

        /** Makes slot 0 the present value. */
        void load(ScheduleStep<A> step);
    }

    private final Participants group;
    private final Operands<A> operands;
    private final int self;
    private final int core;
    private final int rounds;

    private Butterfly(Participants group, Operands<A> operands) {
        this.group = group;
        this.operands = operands;
        self = group.index();
        core = Integer.highestOneBit(group.size());
        rounds = Schedule.rounds(Integer.numberOfTrailingZeros(core), RADIX_BITS);
    }

    /** In stage k of a round, a member meets the one whose slot is its own xor k. The last stage combines. */
    static <A> Schedule<A> schedule(Participants group, Operands<A> operands) {
        Butterfly<A> butterfly = new Butterfly<>(group, operands);
        return Schedule.of(butterfly.rounds, SLOTS + 1, butterfly);
    }

    @Override
    public void post(ScheduleStep<A> step, int round, int stage) {
        if (round == 0 && stage == 0) {
            connect(step);
        }
        if (stage < SLOTS) {
            meet(step, round, stage ^ slotOfSelf(round));
            step.leaveOpen(stage < SLOTS - 1 ? SLOTS : 0);
        } else if (receives(self, round)) {
            combine(step, round);
        }
    }

    private void connect(ScheduleStep<A> step) {
        for (int round = 0; round < rounds; round++) {
            for (int slot = 0; slot < SLOTS; slot++) {
                int other = member(round, slot);
                if (other != self && sends(self, round) && receives(other, round)) {
                    step.connect(group.rankAt(other));
                }
            }
        }
    }

    private void meet(ScheduleStep<A> step, int round, int slot) {
        int other = member(round, slot);
        if (other == self) {
            operands.store(step, slot);
            return;
        }
        if (sends(self, round) && receives(other, round)) {
            operands.send(step, group.rankAt(other));
        }
        if (sends(other, round) && receives(self, round)) {
            operands.receive(step, group.rankAt(other), slot);
        }
    }

    private void combine(ScheduleStep<A> step, int round) {
        for (int slot = RADIX; slot < SLOTS; slot++) {
            if (sends(member(round, slot), round)) {
                operands.combine(step, slot - RADIX, slot);
            }
        }
        for (int gap = 1; gap < width(round); gap *= 2) {
            for (int slot = 0; slot < width(round); slot += 2 * gap) {
                operands.combine(step, slot, slot + gap);
            }
        }
        operands.load(step);
    }

    /** Returns the size of a block, which only in the last round may be less than the radix. */
    private int width(int round) {
        return Math.min(RADIX, core >> (RADIX_BITS * round));
    }

    private int slotOfSelf(int round) {
        return (self >> (RADIX_BITS * round)) % width(round) + (self < core ? 0 : RADIX);
    }

    /** Returns the index of the member that has a slot in this one's block. It is past the last if there is none. */
    private int member(int round, int slot) {
        int place = slot % RADIX;
        if (place >= width(round)) {
            return group.size();
        }
        int shift = RADIX_BITS * round;
        int first = (self % core) & ~((width(round) - 1) << shift);
        return first + (place << shift) + (slot < RADIX ? 0 : core);
    }

    private boolean sends(int member, int round) {
        return member < (round == 0 ? group.size() : core);
    }

    private boolean receives(int member, int round) {
        return member < (round == rounds - 1 ? group.size() : core);
    }
}
