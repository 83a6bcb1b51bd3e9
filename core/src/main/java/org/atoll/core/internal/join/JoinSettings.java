package org.atoll.core.internal.join;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.atoll.core.internal.membership.MembershipConfig;
import org.atoll.core.internal.membership.Timeouts;
import org.atoll.core.internal.net.Address;
import org.atoll.core.internal.net.Encryption;
import org.atoll.core.internal.net.Interfaces;
import org.atoll.core.internal.net.Secret;
import org.atoll.operators.GroupException;
import org.jspecify.annotations.Nullable;

/** How a process joins a group, checked. Every fault is a {@link GroupException} that names the variable. */
public final class JoinSettings {
    public static final String COORDINATOR = "ATOLL_COORDINATOR";
    public static final String SECRET_FILE = "ATOLL_SECRET_FILE";
    public static final String RANK = "RANK";
    public static final String SIZE = "WORLD_SIZE";
    public static final String LAUNCH_ID = "ATOLL_LAUNCH_ID";
    public static final String FIXED_SIZE = "ATOLL_FIXED_SIZE";
    public static final String CHECKPOINT = "ATOLL_CHECKPOINT";
    public static final String INTERFACE = "ATOLL_INTERFACE";
    public static final String ENCRYPT = "ATOLL_ENCRYPT";
    public static final String JOIN_TIMEOUT = "ATOLL_JOIN_TIMEOUT";
    public static final String HEARTBEAT_TIMEOUT = "ATOLL_HEARTBEAT_TIMEOUT";
    public static final String OPERATION_TIMEOUT = "ATOLL_OPERATION_TIMEOUT";

    private static final String SLURM_JOB = "SLURM_JOB_ID";

    /** Slurm's and Kubernetes' come last, since a launcher that runs inside an allocation or a pod inherits them. */
    private static final List<Launcher> LAUNCHERS = List.of(
            new Launcher("torchrun", RANK, SIZE, List.of("TORCHELASTIC_RUN_ID")),
            new Launcher("mpirun", "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", List.of("PMIX_NAMESPACE")),
            new Launcher("pmi", "PMI_RANK", "PMI_SIZE", List.of("PMI_JOBID")),
            new Launcher("slurm", "SLURM_PROCID", "SLURM_NTASKS", List.of(SLURM_JOB, "SLURM_STEP_ID")),
            new Launcher("kubernetes", "JOB_COMPLETION_INDEX", SIZE, List.of()));

    /** What torchrun calls a run that was given no id. */
    private static final String NO_ID = "none";

    private static final int MAX_ID_CHARS = 200;
    private static final int MAX_SECRET_BYTES = 4096;
    private static final int MAX_PORT = 65_535;
    private static final double MAX_SECONDS = 1e9;
    private static final double REPLACEMENT_SECONDS = 15;

    /** A launcher's variables. Those in {@code id} together name one of its launches, if there are any. */
    private record Launcher(String name, String rank, String size, List<String> id) {}

    private final Map<String, String> variables;
    private final @Nullable String secret;

    /** {@code secret} takes the place of the file. */
    public JoinSettings(Map<String, String> variables, @Nullable String secret) {
        this.variables = variables;
        this.secret = secret;
    }

    /** Port 0 leaves the choice to the coordinator. */
    public Address coordinator() {
        String text = required(COORDINATOR, "the HOST:PORT at which rank 0, or 'atoll coordinate', is to listen");
        Matcher parts = Pattern.compile("\\[?([^\\]]+?)]?:(\\d{1,5})").matcher(text);
        if (!parts.matches() || Integer.parseInt(parts.group(2)) > MAX_PORT) {
            throw wrong(COORDINATOR, "HOST:PORT", text);
        }
        return new Address(parts.group(1), Integer.parseInt(parts.group(2)));
    }

    /**
     * Returns the coordinator's address. Debian and Ubuntu resolve a host's own name to loopback, where no other host
     * could reach it, so there the name stands for the host's interface.
     */
    public InetAddress coordinatorAddress() throws IOException {
        String host = coordinator().host();
        InetAddress resolved = InetAddress.getByName(host);
        boolean ownName = resolved.isLoopbackAddress() && !host.matches("localhost.*|[\\d.]+|.*:.*");
        return ownName ? ownAddress(Interfaces.anyOutward().orElse(resolved)) : resolved;
    }

    /** Returns the address of the chosen interface, or the given one if there is none. */
    public InetAddress ownAddress(InetAddress otherwise) throws IOException {
        Optional<String> name = given(INTERFACE);
        return name.isPresent() ? Interfaces.named(name.get()) : otherwise;
    }

    public Secret secret() {
        String line =
                (secret != null ? secret : readSecret()).replace("\uFEFF", "").strip();
        if (line.isEmpty() || line.lines().count() > 1) {
            throw new GroupException(
                    "The secret" + (secret != null ? "" : " in " + SECRET_FILE) + " must be one line of text");
        }
        return Secret.ofText(line);
    }

    public int size() {
        return number(launcher().size, "the number of members", 1, MembershipConfig.MAX_WORKERS);
    }

    public int rank() {
        return number(launcher().rank, "this member's number, from 0", 0, size() - 1);
    }

    /** Returns the launch that the user has named, if any. */
    public Optional<Launch> namedLaunch() {
        return given(LAUNCH_ID).map(id -> {
            if (id.length() > MAX_ID_CHARS || id.chars().anyMatch(Character::isISOControl)) {
                throw wrong(LAUNCH_ID, "one line of at most " + MAX_ID_CHARS + " characters", id);
            }
            return new Launch(id, Launch.Source.SETTING, slurmJob());
        });
    }

    /** Returns the launch of this member. */
    public Launch launch() {
        return namedLaunch()
                .or(() -> launchersId().map(id -> new Launch(id, Launch.Source.LAUNCHER, slurmJob())))
                .orElseGet(() -> new Launch(
                        slurmJob().isEmpty() ? "default" : "slurm-" + slurmJob(), Launch.Source.DEFAULT, slurmJob()));
    }

    public boolean isFixedSize() {
        String text = given(FIXED_SIZE).orElse("false");
        if (!text.matches("(?i)true|false")) {
            throw wrong(FIXED_SIZE, "true or false", text);
        }
        return Boolean.parseBoolean(text);
    }

    /** Returns the folder for checkpoints, if there is one. */
    public Optional<Path> checkpoint() {
        return given(CHECKPOINT).map(Path::of);
    }

    public Encryption encryption() {
        String text = given(ENCRYPT).orElse("auto");
        try {
            return Encryption.parse(text);
        } catch (IllegalArgumentException e) {
            throw wrong(ENCRYPT, "auto, always or never", text);
        }
    }

    public Timeouts timeouts() {
        return Timeouts.ofSeconds(
                seconds(HEARTBEAT_TIMEOUT, 15),
                seconds(JOIN_TIMEOUT, 90),
                seconds(OPERATION_TIMEOUT, 1800),
                REPLACEMENT_SECONDS);
    }

    /** Returns these settings with the address that the coordinator has chosen. */
    JoinSettings withCoordinator(String address) {
        Map<String, String> changed = new HashMap<>(variables);
        changed.put(COORDINATOR, address);
        return new JoinSettings(changed, secret);
    }

    /**
     * Returns the id that the innermost launcher has given the group, if it has started all of it. {@code RANK} alone
     * shows no launcher, since users and their wrappers set it too.
     */
    private Optional<String> launchersId() {
        return LAUNCHERS.stream()
                .filter(each -> given(each.rank).isPresent()
                        && (!each.rank.equals(RANK) || idOf(each).isPresent()))
                .findFirst()
                .filter(each -> given(each.size).equals(Optional.of(Integer.toString(size()))))
                .flatMap(this::idOf);
    }

    private Optional<String> idOf(Launcher launcher) {
        List<String> parts =
                launcher.id.stream().map(name -> given(name).orElse(NO_ID)).toList();
        return parts.isEmpty() || parts.contains(NO_ID)
                ? Optional.empty()
                : Optional.of(launcher.name + "-" + String.join(".", parts));
    }

    private String slurmJob() {
        return given(SLURM_JOB).orElse("");
    }

    private String readSecret() {
        String file = required(SECRET_FILE, "a file with one line of text, the same for all members");
        try (InputStream in = Files.newInputStream(Path.of(file))) {
            byte[] bytes = in.readNBytes(MAX_SECRET_BYTES + 1);
            if (bytes.length > MAX_SECRET_BYTES) {
                throw wrong(SECRET_FILE, "a file of at most " + MAX_SECRET_BYTES + " bytes", file);
            }
            return new String(bytes, StandardCharsets.UTF_8);
        } catch (IOException | InvalidPathException e) {
            throw new GroupException("Cannot read " + SECRET_FILE + ", " + file + " (" + e + ")", e);
        }
    }

    /** A rank from one launcher must not be paired with a size from another. */
    private Launcher launcher() {
        return LAUNCHERS.stream()
                .filter(each -> given(each.rank).isPresent())
                .findFirst()
                .orElse(LAUNCHERS.get(0));
    }

    private int number(String name, String meaning, int least, int most) {
        String text = required(name, meaning + ", or start the members with srun or mpirun");
        if (!text.matches("\\d{1,9}") || Integer.parseInt(text) < least || Integer.parseInt(text) > most) {
            throw wrong(name, "from " + least + " to " + most, text);
        }
        return Integer.parseInt(text);
    }

    private double seconds(String name, double otherwise) {
        String text = given(name).orElse(Double.toString(otherwise));
        if (!text.matches("\\d+(\\.\\d+)?(E-?\\d+)?")
                || Double.parseDouble(text) < 1e-3
                || Double.parseDouble(text) > MAX_SECONDS) {
            throw wrong(name, "seconds, from 0.001 to 1e9", text);
        }
        return Double.parseDouble(text);
    }

    private Optional<String> given(String name) {
        return Optional.ofNullable(variables.get(name)).map(String::strip).filter(text -> !text.isEmpty());
    }

    private String required(String name, String meaning) {
        return given(name).orElseThrow(() -> new GroupException(name + " is not set. Set it to " + meaning));
    }

    private static GroupException wrong(String name, String rule, String text) {
        return new GroupException(name + " must be " + rule + ", not '" + text + "'");
    }
}
