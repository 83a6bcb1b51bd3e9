package org.atoll.core.internal.simulation;

import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.atoll.operators.Group;
import org.atoll.operators.Op;
import org.atoll.operators.Slice;
import org.atoll.operators.Sums;

/** Ways to give every member the sum of all members' values. Between them they take each data path of a group. */
enum Summation {
    ALL_REDUCE {
        @Override
        void sum(GroupTask task, int round, int[] values) {
            task.group.allReduce(values, Op.SUM);
        }
    },
    REDUCE_AND_BROADCAST {
        @Override
        void sum(GroupTask task, int round, int[] values) {
            int root = round % task.group.size();
            task.group.reduce(values, Op.SUM, root);
            task.group.broadcast(values, root);
        }
    },
    REDUCE_SCATTER_AND_ALL_GATHER {
        @Override
        void sum(GroupTask task, int round, int[] values) {
            Slice<int[]> all = Slice.of(values);
            Slice<int[]> mine = Slice.of(
                    new int[all.block(task.group.rank(), task.group.size()).length()]);
            task.group.reduceScatter(all, mine, Op.SUM);
            task.group.allGather(mine, all);
        }
    },
    /** Peers read the vector where it is, and its owner spoils it as soon as the call is over, however it ends. */
    IN_A_VECTOR {
        @Override
        void sum(GroupTask task, int round, int[] values) {
            IntBuffer vector = task.group.allocateInts(values.length).put(0, values);
            try {
                task.group.allReduce(vector, Op.SUM);
                vector.get(0, values);
            } finally {
                vector.put(0, new int[values.length]);
                task.group.free(vector);
            }
        }
    },
    /** Two calls of one signature overlap each other, a blocking call and the program's own work. */
    TWO_ASYNC_HALVES {
        @Override
        void sum(GroupTask task, int round, int[] values) {
            Slice<int[]> all = Slice.of(values);
            int half = values.length / 2;
            CompletableFuture<Void> first = task.group.async().allReduce(all.range(0, half), Op.SUM);
            CompletableFuture<Void> second = task.group.async().allReduce(all.range(half, half), Op.SUM);
            task.compute();
            task.group.allReduce(all.range(2 * half, values.length % 2), Op.SUM);
            second.join();
            first.join();
        }
    },
    /** Half of the rounds make the call async. */
    SUMS {
        @Override
        void sum(GroupTask task, int round, int[] values) {
            Sums sums = new Sums(values.length);
            IntStream.range(0, values.length).forEach(i -> sums.add(i, values[i]));
            if (round % 2 == 0) {
                task.group.allReduce(sums);
            } else {
                CompletableFuture<Void> reduced = task.group.async().allReduce(sums);
                task.compute();
                reduced.join();
            }
            Arrays.setAll(values, i -> (int) (long) sums.get(i));
        }
    },
    /** Each member sends to all the others, and takes their messages as they come. */
    TAGGED_MESSAGES {
        @Override
        void sum(GroupTask task, int round, int[] values) {
            Group group = task.group;
            int[] own = values.clone();
            List<CompletableFuture<Void>> sends = new ArrayList<>();
            for (int ahead = 1; ahead < group.size(); ahead++) {
                sends.add(group.async().send(own, (group.rank() + ahead) % group.size(), round));
            }
            for (int left = group.size() - 1; left > 0; left--) {
                int[] theirs = new int[values.length];
                group.receive(theirs, Group.ANY_MEMBER, round);
                Arrays.setAll(values, i -> values[i] + theirs[i]);
            }
            sends.forEach(CompletableFuture::join);
        }
    },
    /** The odd and the even ranks add up their own, and the first of each brings that to the whole group. */
    SUB_GROUPS {
        @Override
        void sum(GroupTask task, int round, int[] values) {
            Group part = task.group.split(task.group.rank() % 2, -task.group.rank());
            part.reduce(values, Op.SUM, 0);
            if (part.rank() != 0) {
                Arrays.fill(values, 0);
            }
            task.group.allReduce(values, Op.SUM);
        }
    };

    /** Replaces the values. The round counts the sums of the view. */
    abstract void sum(GroupTask task, int round, int[] values);
}
