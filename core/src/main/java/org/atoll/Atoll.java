package org.atoll;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.atoll.core.internal.join.BlockExit;
import org.atoll.core.internal.join.JoinSettings;
import org.atoll.core.internal.join.JoinedMember;
import org.atoll.operators.Elastic;
import org.atoll.operators.Group;
import org.atoll.operators.GroupException;
import org.jspecify.annotations.Nullable;

/**
 * Makes a {@link Group} of processes that something else has started, such as {@code srun}, {@code mpirun} or Spark.
 *
 * <pre>{@code
 * Atoll.run(atoll -> {
 *     double[] sums = {atoll.group().rank()};
 *     atoll.group().allReduce(sums, Op.SUM);
 * });
 * }</pre>
 *
 * <p>The members may start in any order. They meet at a coordinator, which rank 0 hosts unless {@code atoll coordinate}
 * is listening at its address. For one thread at a time.
 */
public final class Atoll implements AutoCloseable {
    private final JoinedMember member;

    /** False inside {@link #run}, which alone knows how the program ends. */
    private final boolean closable;

    private Atoll(JoinedMember member, boolean closable) {
        this.member = member;
        this.closable = closable;
    }

    /** One member's program. */
    @FunctionalInterface
    public interface Program<E extends Exception> {
        /** Does this member's part. */
        void run(Atoll atoll) throws E;
    }

    /** One member's program, with a result. */
    @FunctionalInterface
    public interface Computation<T extends @Nullable Object, E extends Exception> {
        /** Does this member's part, and returns its result. */
        T call(Atoll atoll) throws E;
    }

    /**
     * Joins the group as {@link #join} does, runs the program, and leaves. It returns only when the whole job has
     * succeeded. The program's exception is reported to the job, and then thrown as it is.
     *
     * @throws GroupException naming the cause, if the group cannot be joined, or if the job fails on another member
     */
    public static <E extends Exception> void run(Program<E> program) throws E {
        builder().run(program);
    }

    /** As {@link #run}, and returns this member's result. */
    public static <T extends @Nullable Object, E extends Exception> T call(Computation<T, E> program) throws E {
        return builder().call(program);
    }

    /**
     * Joins the group that the environment describes, and returns when all its members have. It reads {@code
     * ATOLL_COORDINATOR} (host:port), {@code ATOLL_SECRET_FILE} (one line of text), and {@code RANK} and {@code
     * WORLD_SIZE} or their equivalents under Open MPI, MPICH or Slurm.
     *
     * @throws GroupException naming the cause, if a setting is missing or wrong, if the members disagree, or if one has
     *     not come in time
     */
    public static Atoll join() {
        return builder().join();
    }

    /** Begins settings that take the place of the environment's. What is not set is still read from there. */
    public static Builder builder() {
        return new Builder();
    }

    /** Returns the group. Its ranks are the members' own, for as long as none is missing. */
    public Group group() {
        return member.group();
    }

    /** Returns the way to run steps that survive a member's death, and take in one that is started again. */
    public Elastic elastic() {
        return member.elastic();
    }

    /**
     * Leaves the group, once every other member has closed or died: they may still need this one. The operation timeout
     * limits that wait. It leaves no thread behind, and does not throw for another member's failure.
     *
     * <p>Call it through a try-with-resources statement. A block that an exception has ended then counts as a failure,
     * and does not wait. After any other call, the job is not known to have succeeded. Inside {@link #run} it does
     * nothing.
     *
     * @throws GroupException if the block has ended normally, although this member's own work has failed
     */
    @Override
    public void close() {
        if (closable) {
            member.close(BlockExit.ofCaller());
        }
    }

    /** The settings of {@link #join}. Each method names the variable that it replaces. */
    public static final class Builder {
        private final Map<String, String> variables = new HashMap<>(System.getenv());
        private @Nullable String secret;
        private @Nullable UnaryOperator<String> exchange;

        private Builder() {}

        /** {@code ATOLL_COORDINATOR}: where the coordinator listens, as host:port. */
        public Builder coordinator(String address) {
            return set(JoinSettings.COORDINATOR, address);
        }

        /**
         * Has the launcher pass on the coordinator's address, so that rank 0 can be given port 0 and listen on a free
         * one. Every member calls the exchange once. Rank 0 gives it the address, and the others an empty string. It
         * must return rank 0's string to all.
         */
        public Builder shareAddress(UnaryOperator<String> exchange) {
            this.exchange = exchange;
            return this;
        }

        /** {@code ATOLL_SECRET_FILE}: a file with one line of text, the same for all members. */
        public Builder secretFile(Path file) {
            secret = null;
            return set(JoinSettings.SECRET_FILE, file);
        }

        /** Gives that line itself, for a framework that hands it to the members. */
        public Builder secret(String line) {
            secret = line;
            return this;
        }

        /** {@code RANK}: this member's number, from 0. */
        public Builder rank(int rank) {
            return set(JoinSettings.RANK, rank);
        }

        /** {@code WORLD_SIZE}: the number of members. */
        public Builder size(int size) {
            return set(JoinSettings.SIZE, size);
        }

        /**
         * {@code ATOLL_LAUNCH_ID}: a name that all members of one launch share, and no other launch has. The default is
         * the launcher's job id.
         */
        public Builder launchId(String id) {
            return set(JoinSettings.LAUNCH_ID, id);
        }

        /**
         * {@code ATOLL_FIXED_SIZE}: whether the group never goes on with fewer members, so that each keeps its rank. It
         * then waits for a lost rank to be started again, for up to the join timeout. The default is false.
         * If one member asks for a fixed size, that applies to all.
         */
        public Builder fixedSize(boolean fixed) {
            return set(JoinSettings.FIXED_SIZE, fixed);
        }

        /** {@code ATOLL_CHECKPOINT}: a folder that all members share, for {@link Elastic}'s checkpoints. */
        public Builder checkpoint(Path folder) {
            return set(JoinSettings.CHECKPOINT, folder);
        }

        /**
         * {@code ATOLL_INTERFACE}: where this member listens. The default is the interface that faces the coordinator.
         */
        public Builder networkInterface(String name) {
            return set(JoinSettings.INTERFACE, name);
        }

        /**
         * {@code ATOLL_ENCRYPT}: {@code auto}, the default, for connections between hosts; {@code always}; or {@code
         * never}.
         */
        public Builder encrypt(String which) {
            return set(JoinSettings.ENCRYPT, which);
        }

        /**
         * {@code ATOLL_JOIN_TIMEOUT}: the wait for the coordinator, and its wait for the members. The default is 90 s.
         */
        public Builder joinTimeout(Duration timeout) {
            return set(JoinSettings.JOIN_TIMEOUT, timeout);
        }

        /** {@code ATOLL_HEARTBEAT_TIMEOUT}: the silence after which a process counts as dead. The default is 15 s. */
        public Builder heartbeatTimeout(Duration timeout) {
            return set(JoinSettings.HEARTBEAT_TIMEOUT, timeout);
        }

        /**
         * {@code ATOLL_OPERATION_TIMEOUT}: the wait in one collective, and for the others to finish. The default is
         * 1800 s.
         */
        public Builder operationTimeout(Duration timeout) {
            return set(JoinSettings.OPERATION_TIMEOUT, timeout);
        }

        /** Joins, as {@link Atoll#join} does. */
        public Atoll join() {
            return new Atoll(enter(), true);
        }

        /** Runs a program, as {@link Atoll#run} does. */
        public <E extends Exception> void run(Program<E> program) throws E {
            this.<Boolean, E>call(atoll -> {
                program.run(atoll);
                return true;
            });
        }

        /** Runs a program, as {@link Atoll#call} does. */
        public <T extends @Nullable Object, E extends Exception> T call(Computation<T, E> program) throws E {
            JoinedMember member = enter();
            T result;
            try {
                result = program.call(new Atoll(member, false));
            } catch (Throwable thrown) {
                member.threw(thrown);
                throw thrown;
            }
            member.returned();
            return result;
        }

        private JoinedMember enter() {
            return JoinedMember.join(new JoinSettings(Map.copyOf(variables), secret), exchange);
        }

        private Builder set(String variable, Object value) {
            Object plain = value instanceof Duration time ? time.toMillis() / 1000.0 : value;
            variables.put(variable, plain.toString());
            return this;
        }
    }
}
