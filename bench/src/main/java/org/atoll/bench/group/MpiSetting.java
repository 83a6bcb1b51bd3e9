package org.atoll.bench.group;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.atoll.bench.Mpi;

/** One way to run an MPI: its launcher's options, and its variables. */
public record MpiSetting(String name, List<String> options, Map<String, String> environment) {
    /** Open MPI's segmented ring and pipelines, which it does not choose by itself in a small group. */
    private static final String PIPELINED = "coll_tuned_use_dynamic_rules=1"
            + " coll_tuned_allreduce_algorithm=5 coll_tuned_allreduce_algorithm_segmentsize=262144"
            + " coll_tuned_bcast_algorithm=3 coll_tuned_bcast_algorithm_segmentsize=262144"
            + " coll_tuned_reduce_algorithm=3 coll_tuned_reduce_algorithm_segmentsize=262144";

    /** With a core for each, ranks are bound to it and spin. With fewer cores, a waiting rank gives its core up. */
    public static List<MpiSetting> all(Mpi.Kind kind, boolean tcp, int ranks) {
        boolean crowded = ranks > Runtime.getRuntime().availableProcessors();
        return kind == Mpi.Kind.MPICH ? mpich(tcp, crowded) : openMpi(kind == Mpi.Kind.OPEN_MPI_5, tcp, crowded);
    }

    private static List<MpiSetting> openMpi(boolean five, boolean tcp, boolean crowded) {
        String placement = !crowded ? "--bind-to core" : five ? "--map-by :oversubscribe" : "--oversubscribe";
        MpiSetting base = of("--allow-run-as-root " + placement)
                .with(
                        "default",
                        "OMPI_MCA_",
                        "pml=ob1 oob_tcp_if_include=lo btl_tcp_if_include=lo mpi_yield_when_idle=" + (crowded ? 1 : 0)
                                + " btl=self," + (tcp ? "tcp" : five ? "sm" : "vader"));
        return List.of(base, base.with("pipelined", "OMPI_MCA_", PIPELINED));
    }

    private static List<MpiSetting> mpich(boolean tcp, boolean crowded) {
        // MPICH never yields, but it can sleep for a moment after some polls that found nothing.
        String waiting = crowded ? "1 CH4_PROGRESS_THROTTLE_NO_PROGRESS_COUNT=16" : "0";
        MpiSetting base = of("-launcher fork -bind-to " + (crowded ? "none" : "core"))
                .with("default", "", "UCX_TLS=self,tcp UCX_NET_DEVICES=lo FI_PROVIDER=tcp FI_TCP_IFACE=lo")
                .with("default", "MPIR_CVAR_", "CH4_PROGRESS_THROTTLE=" + waiting);
        return tcp
                ? List.of(
                        base.with("UCX", "MPIR_CVAR_", "NOLOCAL=1 CH4_NETMOD=ucx"),
                        base.with("libfabric", "MPIR_CVAR_", "NOLOCAL=1 CH4_NETMOD=ofi"))
                : List.of(base, base.with("messages by CMA", "MPIR_CVAR_", "DEVICE_COLLECTIVES=none CH4_CMA_ENABLE=1"));
    }

    private static MpiSetting of(String options) {
        return new MpiSetting("default", List.of(options.split(" ", -1)), Map.of());
    }

    /** Adds variables, given as {@code name=value} with spaces between them, whose names all have a prefix. */
    private MpiSetting with(String newName, String prefix, String variables) {
        Map<String, String> more = new HashMap<>(environment);
        for (String variable : variables.split(" ", -1)) {
            String[] parts = variable.split("=", 2);
            more.put(prefix + parts[0], parts[1]);
        }
        return new MpiSetting(newName, options, more);
    }
}
